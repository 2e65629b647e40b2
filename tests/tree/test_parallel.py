from concurrent.futures import ThreadPoolExecutor

import pytest

import explorer
from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.fit import fit_dataset
from explorer.tree.parallel import WorkerPool
from explorer.tree.parameters import TreeParameters
from tests.support.strategies import make_mixed_table
from tests.tree.helpers import describe_nodes


@pytest.fixture
def dataset():
    return build_dataset(make_mixed_table(3, 500, is_regression=False), "y", None, is_regression=False)


def test_concurrent_fits_on_shared_dataset_match_sequential_fits(monkeypatch):
    monkeypatch.setattr(WorkerPool, "MIN_PARALLEL_WORK_SIZE", 1_000)
    table = make_mixed_table(3, 2_500, is_regression=False)
    dataset = build_dataset(table, "y", None, is_regression=False)

    def fit_trees(index):
        parameters = TreeParameters(criterion=["gini", "entropy"][index % 2], max_depth=4 + index % 3, ccp_alpha="auto")
        trees = [fit_dataset(dataset, parameters), explorer.fit(table[index:], "y", max_depth=5)]
        return [(describe_nodes(tree), tree.apply(table).tolist()) for tree in trees]

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(fit_trees, range(6)))
    assert results == [fit_trees(index) for index in range(6)]


def test_progress_increases_to_one(dataset):
    fractions = []
    fit_dataset(dataset, TreeParameters(), on_progress=fractions.append)
    assert fractions == sorted(fractions)
    assert 0 < fractions[0] < fractions[-1] == 1


def test_exception_in_progress_callback_cancels_fit(dataset):
    def cancel_after_half(fraction):
        if fraction > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fit_dataset(dataset, TreeParameters(ccp_alpha="auto"), on_progress=cancel_after_half, thread_count=1)
