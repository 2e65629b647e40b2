"""Inputs that fill each kernel buffer. `test_bounds_checking` runs these again with every index checked."""

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.tables.limits import MAX_CLASSES
from explorer.tree import build_state
from explorer.tree.fit import fit_dataset
from explorer.tree.kernels.buffers import allocate_search_buffers
from explorer.tree.kernels.packing import CLASS_MASK
from explorer.tree.model.split import Split
from explorer.tree.parameters import TreeParameters
from explorer.tree.search import NodeSearch, evaluate_split
from tests.tree.helpers import fit_xy, predict_x

SPLIT_MODES = [
    pytest.param({}, id="single"),
    pytest.param({"categories": "subsets"}, id="subsets"),
    pytest.param({"algorithm": "id3", "criterion": "gain_ratio"}, id="multiway"),
]


def make_categories(count):
    return [f"v{index:05}" for index in range(count)]


def assert_fit_is_consistent(table, **parameters):
    """Run the build, search, routing and pruning kernels, and check that they agree."""
    tree = explorer.fit(table, "y", **parameters)
    assert NodeSearch(tree.root).winner.gain == pytest.approx(tree.root.gain)
    assert evaluate_split(tree.root, tree.root.split).gain == pytest.approx(tree.root.gain)
    row_counts = np.bincount(tree.apply(table), minlength=tree.node_count)
    assert np.array_equal(row_counts, np.where(tree.leaf_mask, tree.row_counts, 0))
    assert tree.prune(1e12).root.counts == tree.root.counts
    return tree


def test_class_limit_fits_in_packed_entry():
    assert MAX_CLASSES <= CLASS_MASK + 1


@pytest.mark.parametrize("parameters", SPLIT_MODES)
@pytest.mark.parametrize("level_count", [2, 3])
def test_maximum_class_count(level_count, parameters):
    """Two levels of 1,000 classes are the largest histogram; three levels are presorted."""
    rng = np.random.default_rng(0)
    y = np.tile(make_categories(MAX_CLASSES), 4)
    levels = rng.integers(level_count, size=(2, len(y)))
    table = pd.DataFrame({"number": levels[0], "text": levels[1].astype(str), "y": y})
    tree = assert_fit_is_consistent(table, **parameters)
    assert tree.root.class_counts.tolist() == [4] * MAX_CLASSES


@pytest.mark.parametrize("parameters", SPLIT_MODES)
@pytest.mark.parametrize("class_count", [0, 8, 9], ids=["regression", "8 classes", "9 classes"])
@pytest.mark.parametrize("level_count", [255, 256, 257])
def test_level_count_around_histogram_limit(level_count, class_count, parameters):
    """256 levels of 8 classes fill every histogram bin. One of the levels is the missing value."""
    labels = np.arange(class_count or 8)
    levels = np.repeat(np.arange(level_count), len(labels))
    table = pd.DataFrame({"number": levels, "text": levels.astype(str)}).mask(pd.Series(levels == 0), axis=0)
    table["y"] = np.tile(labels, level_count)
    table = pd.concat([table, table[-1:]], ignore_index=True)
    if not class_count:
        parameters = {**parameters, "criterion": "squared_error"}
    assert_fit_is_consistent(table, max_depth=3, **parameters)


@pytest.mark.parametrize(
    ("category_count", "has_missing", "candidate_count"),
    [(12, False, 2**11 - 1), (12, True, 2**12 - 1), (13, False, 12), (13, True, 14)],
)
def test_category_count_around_exhaustive_subset_limit(category_count, has_missing, candidate_count):
    x = [*make_categories(category_count), None] if has_missing else make_categories(category_count)
    table = pd.DataFrame({"x": x, "y": list("ABC" * 5)[: len(x)]})
    search = NodeSearch(assert_fit_is_consistent(table, categories="subsets").root).search_feature(0)
    assert (len(search.list_splits()), search.uses_ordered_subsets) == (candidate_count, category_count > 12)


@pytest.mark.parametrize("parameters", SPLIT_MODES)
@pytest.mark.parametrize("has_missing", [False, True])
@pytest.mark.parametrize("row_count", [5_000, 30_000])
def test_distinct_category_in_every_row(row_count, has_missing, parameters):
    x = [*make_categories(row_count - 1), None if has_missing else "last"]
    tree = assert_fit_is_consistent(
        pd.DataFrame({"x": x, "y": ["A", "B"] * (row_count // 2)}), max_depth=2, **parameters
    )
    assert tree.leaf_count == row_count or not tree.root.split.is_multiway


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("row_count", [1_023, 1_024, 8_191, 8_192])
def test_distinct_number_in_every_row(row_count, criterion):
    """This fills the candidate buffers, and a row count of 2**n - 1 fills the entropy table."""
    x = np.append(np.arange(row_count - 1), np.nan)
    table = pd.DataFrame({"x": x, "y": (np.arange(row_count) == 7).astype(int)})
    assert assert_fit_is_consistent(table, criterion=criterion).root.candidate_count == row_count - 1


@pytest.mark.parametrize("category_count", [255, 256, 257, 600])
def test_presorted_feature_is_partitioned_below_wide_multiway_split(category_count):
    noise = np.random.default_rng(0).normal(size=category_count * 4)
    y = np.where(noise > 1.5, 2, np.tile(np.arange(category_count) % 2, 4))
    table = pd.DataFrame({"x": make_categories(category_count) * 4, "noise": noise, "y": y})
    tree = assert_fit_is_consistent(table, algorithm="id3")
    assert len(tree.root.children) == category_count
    assert tree.predict(table).tolist() == y.tolist()


def test_5000_features():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(30, 5_000))).assign(y=rng.integers(3, size=30))
    assert_fit_is_consistent(table, criterion="gain_ratio", ccp_alpha=0.01)


def test_forced_subset_with_more_categories_than_node_rows():
    x = make_categories(50)
    forced = {(): Split("x", "in", tuple(x[:48])), ("False",): Split("x", "in", tuple(x[:49]))}
    tree = fit_xy(x, "A" * 49 + "B", forced=forced)
    assert predict_x(tree, x[-2:]) == ["A", "B"]


def test_route_rows_rejects_wrong_feature_count():
    with pytest.raises(ValueError, match="values must have shape"):
        fit_xy([1, 2], "AB").route_rows(np.empty((0, 5)))


@pytest.mark.parametrize("row_indices", [[], [0, 0, 299], [0] * 301])
def test_fit_dataset_rejects_empty_or_duplicate_row_indices(row_indices):
    tree = fit_xy(range(300), "AB" * 150, max_depth=0)
    with pytest.raises(ValueError, match="row_indices must"):
        fit_dataset(tree.dataset, TreeParameters(), np.array(row_indices, np.int64))


def test_bounds_checking_detects_undersized_buffer(monkeypatch):
    def allocate_undersized_buffers(row_count, class_count):
        return allocate_search_buffers(row_count, class_count)._replace(branch_offsets=np.empty(4_096, np.int64))

    monkeypatch.setattr(build_state, "allocate_search_buffers", allocate_undersized_buffers)
    with pytest.raises(IndexError):
        fit_xy(make_categories(5_000), "AB" * 2_500, algorithm="id3")
