import threading

import numpy as np
import pytest

import explorer
from explorer.tree import interpretation
from explorer.tree.kernels.compilation import compile_kernel


def describe_tree(table, target, parameters):
    tree = explorer.fit(table, target, **parameters)
    return explorer.to_text(tree), tree.candidates(tree.root).to_csv(), tree.predict(table).tolist()


@pytest.mark.parametrize(
    ("key", "target", "parameters"),
    [
        ("tennis", "PlayTennis", {"algorithm": "id3"}),
        ("fruit", "label", {"ccp_alpha": 0.1}),
        ("weather", "play", {"algorithm": "id3", "criterion": "gain_ratio", "thresholds": "midpoint"}),
        ("counts", "class", {"criterion": "error", "sample_weight": "count", "max_leaf_nodes": 3}),
        ("penguins", "species", {"criterion": "entropy", "categories": "subsets", "pruning": "auto"}),
        ("penguins", "species", {"algorithm": "c45"}),
        ("penguins", "island", {"class_weight": "balanced", "max_depth": 2, "pruning": "pessimistic"}),
        ("diabetes", "progression", {"max_depth": 2, "pruning": "reduced_error"}),
    ],
)
def test_interpreted_kernels_build_the_same_tree(key, target, parameters, monkeypatch):
    table = explorer.load_sample(key)
    table = table.iloc[:: 1 + len(table) // 100]
    expected = describe_tree(table, target, parameters)
    # A kernel that is already compiled never reaches `interpret_kernels`.
    for kernel in interpretation._list_kernels():
        if kernel.overloads:
            monkeypatch.setattr(kernel, "__class__", create_interpreted_type(type(kernel)))
    assert describe_tree(table, target, parameters) == expected


def create_interpreted_type(dispatcher_type):
    def call_interpreted(kernel, *args):
        return interpretation.get_interpreted_kernel(kernel)(*args)

    return type("InterpretedDispatcher", (dispatcher_type,), {"__call__": call_interpreted})


def test_small_call_is_interpreted_and_large_call_waits_for_compilation(monkeypatch):
    def count_values(values):
        return len(values)

    kernel, results = compile_kernel(count_values), []
    monkeypatch.setattr(interpretation, "_list_kernels", lambda: {kernel})
    monkeypatch.setattr(interpretation, "_copy_functions", lambda: {kernel: count_values})
    large_array = np.zeros(interpretation.MAX_INTERPRETED_ARRAY_SIZE + 1)
    thread = threading.Thread(target=lambda: results.append(kernel(large_array)))
    with interpretation.interpret_kernels():
        thread.start()
        assert kernel(np.zeros(3)) == 3
        assert (kernel.signatures, results) == ([], [])
    thread.join()
    assert (len(kernel.signatures), results) == (1, [len(large_array)])
