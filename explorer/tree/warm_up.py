"""Compiles the kernels that the app needs first, or loads them from the cache: python -m explorer.tree.warm_up"""

import pandas as pd

from explorer.tree.fit import fit
from explorer.tree.model.split import Split


def warm_up_kernels() -> None:
    table = pd.DataFrame({"x": range(40), "category": list("abab") * 10, "y": list("pq") * 20})
    fit(table, "y", pruning="auto").predict(table)
    tree = fit(table.iloc[:, 1:], "y", ccp_alpha="auto")
    tree.candidates(tree.root)
    fit(table, "y", forced={(): Split("x", ">=", 3)}, ccp_alpha="auto")


if __name__ == "__main__":
    warm_up_kernels()
