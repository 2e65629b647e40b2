import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.evaluation.evaluation_set import build_evaluation_set
from explorer.evaluation.metrics import compute_metrics
from explorer.evaluation.test_rows import describe_unknown_classes, prepare_test_set
from explorer.tree.dataset.dataset import build_dataset
from explorer.tree.repeats import assign_group_ids, get_row_groups


def generate_noise(row_count=300, level_count=10**6, feature_count=3, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(level_count, size=(row_count, feature_count))).add_prefix("x")
    return table.assign(y=rng.choice(["p", "q"], row_count))


def generate_categorical(row_count, noise, seed=0):
    """`region` is determined by `city`, so the columns are not independent."""
    rng = np.random.default_rng(seed)
    city, plan = rng.integers(8, size=row_count), rng.integers(3, size=row_count)
    is_positive = ((city + plan) % 3 == 0) ^ (rng.random(row_count) < noise)
    table = pd.DataFrame({"city": city, "region": city // 2, "plan": plan}).astype(str)
    return table.assign(y=np.where(is_positive, "p", "q"))


def prepare(train, test, is_test_table=True):
    return prepare_test_set(build_evaluation_set(explorer.fit(train, "y"), test), is_test_table)


def test_group_ids_equal_those_of_pandas():
    table = generate_noise(level_count=4).replace(0, np.nan)
    expected = table.groupby(list(table), dropna=False, sort=False).ngroup()
    assert assign_group_ids([table[name] for name in table], len(table)).tolist() == expected.tolist()


@pytest.mark.parametrize(("level_count", "feature_count"), [(10**6, 3), (10, 3), (2, 10)])
@pytest.mark.parametrize("has_row_number", [False, True])
def test_copies_of_noise_do_not_flatter_test_accuracy(level_count, feature_count, has_row_number):
    table = pd.concat([generate_noise(300, level_count, feature_count)] * 4, ignore_index=True)
    features = list(table.columns.drop("y"))
    if has_row_number:
        table.insert(0, "id", range(len(table)))
    train, test = explorer.split(table, "y")
    assert 260 <= len(test) <= 340
    assert train.merge(test, on=features).empty
    assert (explorer.fit(train, "y", features=features).predict(test) == test["y"]).mean() < 0.65
    assert get_row_groups(build_dataset(train, "y", features, False)) is not None


@pytest.mark.parametrize("repeat_count", [10, 12, 30])
def test_many_copies_of_discrete_noise_are_grouped(repeat_count):
    train, test = explorer.split(pd.concat([generate_noise(300, 4, 6)] * repeat_count, ignore_index=True), "y")
    test_set = prepare(train, test, is_test_table=False)
    assert len(test_set) == len(test)
    assert compute_metrics(test_set).accuracy < 0.65


def test_copies_with_distinct_timestamps_are_grouped():
    table = pd.concat([generate_noise()] * 4, ignore_index=True).assign(at=pd.date_range("2020", periods=1200))
    train, test = explorer.split(table, "y")
    assert train.merge(test, on=["x0", "x1", "x2"]).empty
    assert get_row_groups(build_dataset(train, "y", None, False)).max() + 1 == len(train) / 4


@pytest.mark.parametrize("row_count", [240, 280, 316])
def test_natural_repeats_are_kept_if_only_the_training_rows_look_like_copies(row_count):
    train, test = explorer.split(generate_categorical(row_count, 0), "y")
    assert len(prepare(train, test, is_test_table=False)) == row_count / 4


def test_grouped_draw_is_independent_of_row_order():
    table = pd.concat([generate_noise()] * 4, ignore_index=True)
    shuffled = table.sample(frac=1, random_state=1)
    assert set(explorer.split(shuffled, "y")[1].index) == set(explorer.split(table, "y")[1].index)


@pytest.mark.parametrize(("row_count", "noise"), [(2000, 0), (2000, 0.1), (150, 0.15)])
def test_natural_repeats_are_neither_grouped_nor_dropped(row_count, noise):
    table = generate_categorical(row_count, noise)
    train, test = explorer.split(table, "y")
    assert get_row_groups(build_dataset(table, "y", None, False)) is None
    assert len(prepare(train, test)) == len(test) == round(row_count / 4)
    assert compute_metrics(prepare(train, test)).accuracy >= 1 - 2 * noise
    assert len(prepare(table, generate_categorical(row_count, noise, seed=1))) == row_count


def test_copies_in_test_table_are_dropped_and_counted():
    train, unseen = generate_noise(40), generate_noise(10, seed=1)
    test_set = prepare(train, pd.concat([train.head(15), unseen], ignore_index=True))
    assert test_set.copy_count == 15
    assert test_set.rows["x0"].tolist() == unseen["x0"].tolist()
    assert len(test_set.with_copies) == 25


@pytest.mark.parametrize("table", [generate_noise(14, 3), generate_noise(), generate_categorical(500, 0.1)])
def test_training_table_as_test_table_leaves_no_rows(table):
    test_set = prepare(table, table)
    assert (len(test_set), test_set.copy_count) == (0, len(table))


@pytest.mark.parametrize(
    ("labels", "expected"), [({"p": "p.", "q": "q."}, "“p.” and “q.”"), ({"p": 1, "q": 0}, "“0” and “1”")]
)
def test_class_mismatch_is_named(labels, expected):
    test = generate_noise(20, seed=1)
    with pytest.raises(explorer.TableError, match=f"{expected}, do not match the training classes, “p” and “q”"):
        prepare(generate_noise(), test.assign(y=test["y"].map(labels)))


def test_unknown_class_among_known_ones_is_named():
    test = generate_noise(3, seed=1).assign(y=["p", "r", "r"])
    assert "class of 2 test rows: “r”" in describe_unknown_classes(prepare(generate_noise(), test))
    assert describe_unknown_classes(prepare(generate_noise(), test.head(1))) is None
