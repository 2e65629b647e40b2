"""Opens a file that is either a project or a table."""

import os
from functools import cached_property
from typing import BinaryIO

import pandas as pd

from explorer.project.actions import open_table, validate_project
from explorer.project.analysis import Analysis
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.state import Project, SourceFile
from explorer.storage.project_file import deserialize_project, is_project_file
from explorer.tables.limits import check_file_size
from explorer.tables.reader import read_source
from explorer.tree.tree import Tree


class LoadedProject:
    """A project's tables and tree, as the app shows them. The tree is fitted on first access."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @cached_property
    def table(self) -> pd.DataFrame:
        """The table after its edits, indexed by the row numbers that the app shows."""
        # Copy-on-write keeps the caller's changes out of the result cache.
        return self.analysis.table.frame.copy(deep=False)

    @cached_property
    def train(self) -> pd.DataFrame:
        return self.analysis.split.train_rows

    @cached_property
    def test(self) -> pd.DataFrame:
        """The held-out rows of `table`, or the separate test table."""
        return self.analysis.test_rows.copy(deep=False)

    @property
    def tree(self) -> Tree:
        return self.analysis.tree


def load_project(source: str | os.PathLike[str] | bytes | BinaryIO) -> LoadedProject:
    """Open a project file, or a table with the app's defaults for the target, features, test rows and tree size.

    `source` is a path, bytes or a binary file. Invalid input raises `TableError`.
    """
    data, file_name = read_source(source)
    check_file_size(len(data))
    return LoadedProject(Analysis(validate_project(open_file(SourceFile(file_name, data)))))


def open_file(source: SourceFile, progress: ProgressReporter = ignore_progress) -> Project:
    return deserialize_project(source, progress) if is_project_file(source) else open_table(source, progress=progress)
