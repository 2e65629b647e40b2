"""Builds analyses for tests."""

import pandas as pd

from explorer.project import actions
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.project.state import SourceFile
from explorer.tables.csv_writer import to_csv

SPECIAL_CHARACTER_CLASSES = ["<50K", ">=50K", "Macy's", "$$", "日本"]
_SPECIAL_CHARACTER_VALUES = ["<i>a</i>", "![p](http://127.0.0.1:9/p.png)", "a\\Nb", "=1+1", "&lt;"]
SPECIAL_CHARACTER_CSV = "R&D,*x* $y$,<b>class</b>\n" + "".join(
    f"{value},{index},{label}\n" * 2
    for index, (value, label) in enumerate(zip(_SPECIAL_CHARACTER_VALUES, SPECIAL_CHARACTER_CLASSES, strict=True))
)


def analyze_sample(key, **parameters):
    return Analysis(open_sample(key)).replace_parameters(**parameters)


def analyze_upload(contents, name="table.csv"):
    data = to_csv(contents) if isinstance(contents, pd.DataFrame) else contents.encode()
    return Analysis(actions.open_table(SourceFile(name, data)))


def analyze_edits(analysis, *edits):
    return Analysis(actions.set_edits(analysis.project, (*analysis.state.table.edits, *edits)))
