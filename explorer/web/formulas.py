"""Converts formula lines to the MathML that `static/formulas.js` displays."""

import re
from collections.abc import Iterable
from functools import lru_cache

from latex2mathml.converter import convert

from explorer.explanation.formulas import FormulaLine
from explorer.web.payloads import Payload

_NUMBER = re.compile(r"\d+(?:\{,\}\d+)*(?:\.\d+)?")
_PLACEHOLDER = "<mn>0</mn>"
_SPACED_OPERATOR = re.compile(r" (?=[-+=] )")


def build_formula_payload(lines: Iterable[FormulaLine]) -> list[Payload]:
    """Split each expression into terms, because browsers do not wrap MathML."""
    return [
        {
            "label": line.label,
            "terms": [convert_to_mathml(term) for term in _split_terms(line.expression)],
            "result": convert_to_mathml(line.result) if line.result else "",
        }
        for line in lines
    ]


def convert_to_mathml(latex: str) -> str:
    """Return the content of a `<math>` element. Expressions that differ only in their numbers share one conversion."""
    head, *tails = _convert_template(_NUMBER.sub("{0}", latex))
    numbers = [number.replace("{,}", ",") for number in _NUMBER.findall(latex)]
    return head + "".join(f"<mn>{number}</mn>{tail}" for number, tail in zip(numbers, tails, strict=True))


@lru_cache(maxsize=1_024)
def _convert_template(template: str) -> tuple[str, ...]:
    mathml = convert(template).replace(f"<mrow>{_PLACEHOLDER}</mrow>", _PLACEHOLDER)
    return tuple(mathml[mathml.index(">") + 1 :].removesuffix("</math>").split(_PLACEHOLDER))


def _split_terms(expression: str) -> list[str]:
    """Split before each +, - or = that is outside all brackets."""
    terms: list[str] = []
    depth = 0
    for part in _SPACED_OPERATOR.split(expression):
        if depth:
            terms[-1] += f" {part}"
        else:
            # The empty group makes a leading operator infix, which gives it space on both sides.
            terms.append(f"{{}} {part}" if terms else part)
        depth += sum(map(part.count, "({[")) - sum(map(part.count, ")}]"))
    return terms
