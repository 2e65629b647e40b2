import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import explorer
from explorer.estimators import TreeClassifier, TreeRegressor
from explorer.tree.parameters import TreeParameters


def list_expected_failures(_estimator):
    return {"check_class_weight_classifiers": "A full tree has pure leaves, whose class no weight can change."}


@parametrize_with_checks([TreeClassifier(), TreeRegressor()], expected_failed_checks=list_expected_failures)
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def penguins():
    return explorer.load_sample("penguins")


@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45", "optimal"])
def test_classifier_equals_fit_on_text_and_missing_values(penguins, algorithm):
    features = penguins.drop(columns="species")
    model = explorer.estimators.TreeClassifier(algorithm=algorithm, max_depth=2).fit(features, penguins["species"])
    tree = explorer.fit(penguins, "species", algorithm=algorithm, max_depth=2)
    model = pickle.loads(pickle.dumps(model))
    assert explorer.to_text(model.tree_) == explorer.to_text(tree)
    assert model.predict(features).tolist() == tree.predict(penguins).tolist()
    np.testing.assert_array_equal(model.predict_proba(features), tree.predict_proba(penguins))


def test_class_weight_changes_predictions_of_a_shallow_tree(penguins):
    features, labels = penguins[["island"]], penguins["species"]
    model = TreeClassifier(max_depth=0, class_weight={"Chinstrap": 100}).fit(features, labels)
    assert set(model.predict(features)) == {"Chinstrap"}


def test_estimator_defaults_equal_tree_parameter_defaults():
    expected = asdict(TreeParameters())
    assert TreeClassifier().get_params() == expected
    assert TreeRegressor().get_params().items() <= expected.items()


def test_estimator_decides_the_task():
    features = pd.DataFrame({"target": range(30)})
    assert TreeClassifier().fit(features, np.arange(30)).tree_.classes == tuple(range(30))
    assert TreeRegressor(max_depth=0).fit(features, [0, 1] * 15).predict(features)[0] == 0.5


def test_estimators_work_in_pipeline_and_model_selection(penguins):
    rows = penguins.dropna(subset="body_mass_g").sample(frac=1, random_state=0)
    selector = make_column_transformer(("passthrough", ["species", "sex"])).set_output(transform="pandas")
    scores = cross_val_score(make_pipeline(selector, TreeRegressor()), rows, rows["body_mass_g"], cv=3)
    assert scores.min() > 0.75
    search = GridSearchCV(TreeClassifier(), {"max_depth": [0, 1, 3]}, cv=3, scoring="roc_auc_ovr")
    assert search.fit(rows.drop(columns="species"), rows["species"]).best_params_ == {"max_depth": 3}
