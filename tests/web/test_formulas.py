from xml.etree import ElementTree

from explorer.explanation.formulas import FormulaLine
from explorer.web.formulas import build_formula_payload


def list_tokens(mathml):
    return list(ElementTree.fromstring(mathml).itertext())


def test_expression_is_split_into_terms_outside_brackets():
    line = FormulaLine("Node", r"1 - (y - 2{,}500.5)^2 + \frac{3}{40}", 2.5e-9)
    (payload,) = build_formula_payload([line])
    assert [list_tokens(term) for term in payload["terms"]] == [
        ["1"],
        ["−", "(", "y", "−", "2,500.5", ")", "2"],
        ["+", "3", "40"],
    ]
    assert list_tokens(payload["result"]) == ["=", "2.50", "×", "10", "−", "9"]
