"""Connects the pipeline stages for one project."""

from functools import cached_property
from typing import Any

import pandas as pd

from explorer.evaluation.evaluation_set import EvaluationSet
from explorer.project.progress import ProgressReporter, ignore_progress
from explorer.project.stages.evaluation import build_test_set
from explorer.project.stages.model import (
    apply_cutoff,
    encode_training_rows,
    fit_unpruned_tree,
    get_labels_by_text,
    mark_optimal,
    prune_tree,
    resolve_parameters,
)
from explorer.project.stages.roles import ColumnRoles, assign_roles
from explorer.project.stages.split import TrainTestSplit, split_table
from explorer.project.stages.table import load_table, load_test_table, read_file
from explorer.project.state import OptimalSearch, Project
from explorer.tables.edited_table import EditedTable
from explorer.tables.reader import ReadResult
from explorer.tree.dataset.dataset import Dataset
from explorer.tree.model.split import ForcedSplits
from explorer.tree.parameters import TreeParameters
from explorer.tree.tree import Tree


class Analysis:
    """The result of each stage, computed on first access. Two analyses are equal if their states are."""

    def __init__(self, project: Project, progress: ProgressReporter = ignore_progress) -> None:
        self.project = project
        self.state = project.state
        self.progress = progress

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analysis) and self.state == other.state

    def __hash__(self) -> int:
        return hash(self.state)

    def replace_state(self, **changes: Any) -> Analysis:
        return Analysis(self.project.replace_state(**changes), self.progress)

    def replace_parameters(self, **changes: Any) -> Analysis:
        return Analysis(self.project.replace_parameters(**changes), self.progress)

    @cached_property
    def read_result(self) -> ReadResult:
        return read_file(self.state.table.source, self.state.table.options, progress=self.progress)

    @cached_property
    def table(self) -> EditedTable:
        return load_table(self.state.table, progress=self.progress)

    @cached_property
    def test_table(self) -> EditedTable:
        return load_test_table(self.state.table, self.state.get_table_spec(is_test_table=True), progress=self.progress)

    @cached_property
    def roles(self) -> ColumnRoles:
        return assign_roles(self.state, progress=self.progress)

    @cached_property
    def split(self) -> TrainTestSplit:
        return split_table(self.state, progress=self.progress)

    @property
    def test_rows(self) -> pd.DataFrame:
        return self.test_table.frame if self.state.active_test_table else self.split.test_rows

    @cached_property
    def parameters(self) -> TreeParameters:
        """The state's parameters, with those that do not apply to the task replaced."""
        return resolve_parameters(self.state.parameters, self.roles.is_regression)

    @cached_property
    def forced_splits(self) -> ForcedSplits:
        """The state keeps its forced splits while the algorithm takes none."""
        if not self.parameters.supports_forced_splits:
            return {}
        return {forced.path: forced.to_split(self.table.column_names) for forced in self.state.forced_splits}

    @property
    def optimal_search(self) -> OptimalSearch | None:
        """None while the search's splits are not applied."""
        return self.state.optimal_search if self.forced_splits else None

    @cached_property
    def dataset(self) -> Dataset:
        return encode_training_rows(self.split, self.roles, progress=self.progress)

    @cached_property
    def unpruned_tree(self) -> Tree:
        return fit_unpruned_tree(self.dataset, self.parameters, self.forced_splits, progress=self.progress)

    @cached_property
    def pruned_tree(self) -> Tree:
        return prune_tree(self.unpruned_tree, self.parameters, progress=self.progress)

    @cached_property
    def positive_class(self) -> Any:
        """The chosen class of interest, or else the rarest training class. None for a number target."""
        labels_by_text = get_labels_by_text(self.dataset)
        return labels_by_text.get(self.state.positive_class or "", self.unpruned_tree.rarest_class)

    @cached_property
    def tree(self) -> Tree:
        """The tree that every page shows and exports."""
        tree, state = self.pruned_tree, self.state
        if state.optimal_search == "complete":
            tree = mark_optimal(tree)
        # An edit can add a third class, or remove the positive one.
        if (
            state.cutoff is not None
            and len(tree.classes) == 2
            and state.positive_class in (None, str(self.positive_class))
        ):
            tree = apply_cutoff(tree, self.positive_class, state.cutoff)
        return tree

    @cached_property
    def test_set(self) -> EvaluationSet:
        return build_test_set(self.tree, self.split, self.test_table if self.state.active_test_table else None)
