import csv
import io

import pandas as pd
import pytest

from explorer import TableError
from explorer.project import actions, queries, table_actions
from explorer.project.analysis import Analysis
from explorer.project.prediction import build_prediction_columns, describe_cutoff, parse_input_row, score_file
from explorer.project.state import SourceFile
from explorer.tables.csv_writer import to_verbatim_csv
from explorer.tables.edits import FilterRows, Logarithm
from explorer.tables.reader import ReadOptions
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload

_GRAMS_CSV = "mass,size\n" + "".join(
    f"{grams} g,{'big' if grams > 500 else 'small'}\n" for grams in range(100, 999, 70)
)


def score_text(analysis, text, **options):
    source = SourceFile("rows.csv", text.encode())
    read_result = queries.read_matching_file(analysis, source, ReadOptions(**options))
    scored = score_file(analysis.tree, analysis.table.preparation, read_result, source.name)
    return list(csv.DictReader(io.StringIO(to_verbatim_csv(scored.to_frame()).decode("utf-8-sig"))))


def test_predictions_flag_unseen_values():
    analysis = analyze_sample("tennis")
    inputs = [{"Outlook": outlook, "Humidity": "high"} for outlook in ("sunny ", "Fog")]
    rows = pd.concat([parse_input_row(analysis, row) for row in inputs], ignore_index=True)
    columns = build_prediction_columns(analysis.tree, rows)
    expected = [["No", 1, 0, "no"], ["Yes", 0.357143, 0.642857, "yes"]]
    assert columns.drop(columns=["segment", "segment rule"]).to_numpy().tolist() == expected
    assert build_prediction_columns(analysis.tree, rows, default="No").iloc[1, 0] == "No"


def test_input_is_parsed_like_the_training_cells():
    analysis = analyze_upload(_GRAMS_CSV)
    assert parse_input_row(analysis, {"mass": "2 kg"}).iloc[0, 0] == 2_000
    with pytest.raises(TableError, match="“2 m” is not a number in g"):
        parse_input_row(analysis, {"mass": "2 m"})


def test_scored_file_keeps_every_cell():
    cells = {
        "mass": "2 kg",
        "code": "00042",
        "big": "9007199254740993",
        "phone": "+447700900100",
        "rate": "1.10",
        "price": "€30",
        "day": "01/03/2024",
        "segment": "A-17",
        "formula": "=1+1",
    }
    (row,) = score_text(analyze_upload(_GRAMS_CSV), f"{','.join(cells)}\n{','.join(cells.values())}\n")
    assert {name: row[name] for name in cells} == cells | {"formula": "'=1+1"}
    assert (row["predicted size"], row["P(big)"]) == ("big", "1")


def test_scored_file_names_each_segment():
    analysis = analyze_sample("tennis")
    (row,) = score_text(analysis, "Outlook,Humidity,Wind\nSunny,High,Weak\n")
    assert int(row["segment"]) == analysis.tree.follow(("Sunny", "High")).id
    assert row["segment rule"] == "Outlook is Sunny and Humidity is High"


def test_scored_file_follows_its_own_read_options():
    analysis = analyze_upload("day,late\n2023-01-20,no\n2023-05-20,no\n2023-10-20,yes\n2023-12-20,yes\n")
    for day_first, expected in ((True, "yes"), (False, "no")):
        assert score_text(analysis, "day,n\n05/11/2023,1\n", day_first=day_first)[0]["predicted late"] == expected


def test_derived_features_are_computed_for_new_rows_and_filters_drop_none():
    analysis = Analysis(table_actions.derive_column(analyze_upload(_GRAMS_CSV), "log mass", 0, Logarithm("10")))
    analysis = analyze_edits(analysis.replace_state(feature_overrides=((0, False),)), FilterRows(0, "150"))
    assert analysis.tree.used_features == ["log mass"]
    assert parse_input_row(analysis, {"mass": "1 kg"})["log mass"].tolist() == [3]
    assert [row["predicted size"] for row in score_text(analysis, "n,mass\n1,2 kg\n2,5 g\n")] == ["big", "small"]
    with pytest.raises(TableError, match="lacks “mass”"):
        score_text(analysis, "a,b\n1,2\n")


def test_scored_file_follows_the_cutoff():
    analysis = analyze_upload("x,won\n" + "a,no\n" * 3 + "a,yes\n" + "b,no\n" * 4)
    assert (score_text(analysis, "x,n\na,1\n")[0]["predicted won"], describe_cutoff(analysis.tree)) == ("no", "")
    analysis = Analysis(actions.set_cutoff(analysis, 0.2))
    assert score_text(analysis, "x,n\na,1\n")[0]["predicted won"] == "yes"
    assert "yes is predicted from a probability of 20%" in describe_cutoff(analysis.tree)
