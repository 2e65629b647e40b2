import explorer
from explorer.evaluation.evaluation_set import build_evaluation_set


def fit_sample(key, target, **parameters):
    """Return the tree, its training rows and the evaluation set of its test rows."""
    train, test = explorer.split(explorer.load_sample(key), target)
    tree = explorer.fit(train, target, **parameters)
    return tree, train, build_evaluation_set(tree, test)
