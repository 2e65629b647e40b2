"""The headline and the scores at the top of the Accuracy page."""

from explorer.errors import TableError
from explorer.evaluation.metrics import (
    ClassificationMetrics,
    Metrics,
    RegressionMetrics,
    compute_metrics,
    compute_training_score,
    get_majority_class,
)
from explorer.evaluation.test_rows import describe_unknown_classes
from explorer.explanation.terms import format_score, get_score_name
from explorer.formatting import format_count, format_number, format_percent, format_weight, quote_text
from explorer.project import scoring
from explorer.project.analysis import Analysis
from explorer.tree.tree import Tree
from explorer.ui.widgets import text
from explorer.ui.widgets.text import Metric

# The headline names a class whose recall is this far below the accuracy.
_MIN_REPORTED_RECALL_GAP = 0.15


def render_headline(analysis: Analysis, metrics: Metrics | None) -> None:
    """`metrics` is None if there are no test rows."""
    if metrics is None:
        text.render_headline(
            f"{_explain_missing_test_rows(analysis)}, so there is no test {get_score_name(analysis.tree)}."
        )
    elif isinstance(metrics, ClassificationMetrics):
        text.render_headline(_describe_classification(analysis, metrics))
    else:
        text.render_headline(_describe_regression(metrics))


def _explain_missing_test_rows(analysis: Analysis) -> str:
    try:
        return "The tree has seen every test row" if analysis.test_set.copy_count else "There are no test rows"
    except TableError:
        return "The test table does not match the training table"


def render_scores(analysis: Analysis, metrics: Metrics | None, is_validation_pending: bool) -> None:
    """A pending cross-validation is not started."""
    tree, score_name = analysis.tree, get_score_name(analysis.tree)
    training_score = Metric(
        f"Training {score_name}",
        format_score(tree, compute_training_score(tree)),
        f"on the {format_count(tree.root.weighted_row_count, 'row')} that it learned from",
    )
    if metrics is None:
        scores = [training_score, _build_training_baseline(tree)]
    elif isinstance(metrics, ClassificationMetrics):
        scores = [*_build_classification_scores(metrics), training_score]
    else:
        scores = [*_build_regression_scores(metrics), training_score]
    if is_cross_validation_primary(analysis, metrics):
        hint = "choose by this, not by the test" if metrics else "each row predicted by a tree that did not see it"
        if is_validation_pending:
            scores.insert(0, Metric(f"Cross-validated {score_name}", "…", hint))
        elif (score := scoring.get_cross_validated_score(analysis)) is not None:
            scores.insert(0, Metric(f"Cross-validated {score_name}", format_score(tree, score), hint))
    text.render_metrics(scores)


def is_cross_validation_primary(analysis: Analysis, metrics: Metrics | None) -> bool:
    """Tuning against the test score would leak the test rows, so a manually tuned tree leads with cross-validation."""
    parameters = analysis.parameters
    has_size_limit = parameters.max_depth is not None or parameters.max_leaf_nodes is not None
    return metrics is None or bool(analysis.forced_splits) or has_size_limit or parameters.ccp_alpha not in ("auto", 0)


def render_cautions(analysis: Analysis) -> None:
    """Raise `TableError` if the tree cannot be evaluated on the test rows."""
    test_set, tree, state = analysis.test_set, analysis.tree, analysis.state
    if with_copies := test_set.with_copies:
        score = f"{get_score_name(tree)} would be {format_score(tree, compute_metrics(with_copies).score)}"
        text.render_alert(
            f"{format_weight(test_set.copy_count)} of the {format_count(with_copies.weighted_row_count, 'row')} "
            f"chosen for testing also occur in the training rows, and are left out. With them, {score}."
        )
    if message := describe_unknown_classes(test_set):
        text.render_alert(message)
    if not len(test_set):
        return
    if state.is_size_chosen_on_test_rows:
        text.render_alert("The size was chosen by looking at these test rows, so the test score is optimistic.")
    if not with_copies and scoring.is_split_by_groups(analysis):
        text.render_caption("The table repeats some rows, so equal rows were kept on one side of the split.")
    if weight_name := analysis.roles.weight:
        text.render_caption(_describe_weights(analysis, weight_name))


def _describe_weights(analysis: Analysis, weight_name: str) -> str:
    name = quote_text(weight_name)
    if weight_name not in analysis.test_set.rows.columns:
        return f"The test table has no column {name}, so each of its rows counts once."
    if analysis.state.active_test_table or (analysis.test_set.weights % 1).any():
        return f"Every count and score is weighted by {name}."
    return (
        f"Each table row counts as {name} rows, and is held out whole. In a table of counts, the test is therefore on "
        "combinations that training lacks, which is harder than a random share of the counted rows."
    )


def _describe_classification(analysis: Analysis, metrics: ClassificationMetrics) -> str:
    sentence = (
        f"The tree gets {format_weight(metrics.correct_count)} of {format_count(metrics.row_count, 'test row')} right, "
        f"{format_percent(metrics.accuracy)}"
    )
    if cutoff := analysis.tree.cutoff:
        # A cut-off trades accuracy for recall, so the baseline's accuracy would make a good choice look bad.
        label, recall = metrics.class_report.iloc[cutoff.class_index][["class", "recall"]]
        if recall >= 0:  # NaN if no test row has the class
            return f"{sentence}, and its cut-off finds {format_percent(recall)} of {quote_text(label)}."
    if missed := find_missed_class(metrics):
        return f"{sentence}, but finds only {format_percent(missed[1])} of {quote_text(missed[0])}."
    return f"{sentence}, against a baseline of {format_percent(metrics.baseline_accuracy)}."


def find_missed_class(metrics: ClassificationMetrics) -> tuple[str, float] | None:
    """Return the label and the recall of a rare class that the accuracy hides."""
    worst = metrics.class_report.dropna(subset="recall").sort_values("recall", kind="stable").iloc[0]
    is_hidden = metrics.is_imbalanced and worst["recall"] < metrics.accuracy - _MIN_REPORTED_RECALL_GAP
    return (worst["class"], worst["recall"]) if is_hidden else None


def _describe_regression(metrics: RegressionMetrics) -> str:
    return (
        f"On {format_count(metrics.row_count, 'test row')} the tree is off by {format_number(metrics.tree_errors.mae)} "
        f"on average, against {format_number(metrics.baseline_errors.mae)} for the baseline, the mean."
    )


def _build_classification_scores(metrics: ClassificationMetrics) -> list[Metric]:
    lower, upper = map(format_percent, metrics.accuracy_interval)
    scores = [Metric("Test accuracy", format_percent(metrics.accuracy), f"95% interval: {lower} to {upper}")]
    if metrics.is_imbalanced:
        balanced_accuracy = format_percent(metrics.balanced_accuracy)
        scores.append(Metric("Balanced accuracy", balanced_accuracy, "the mean recall of the classes"))
    baseline_accuracy = format_percent(metrics.baseline_accuracy)
    return [*scores, Metric("Majority baseline", baseline_accuracy, f"always saying {metrics.baseline_class}")]


def _build_regression_scores(metrics: RegressionMetrics) -> list[Metric]:
    tree, baseline = metrics.tree_errors, metrics.baseline_errors
    # Rounding first prevents a tiny R² from being formatted in scientific notation.
    r2, baseline_r2 = (format_number(round(errors.r2, 3), 3) for errors in (tree, baseline))
    return [
        Metric("Test R²", r2, f"variance explained; baseline {baseline_r2}"),
        Metric(
            "Test RMSE", format_number(tree.rmse), f"root mean squared error; baseline {format_number(baseline.rmse)}"
        ),
        Metric("Test MAE", format_number(tree.mae), f"mean absolute error; baseline {format_number(baseline.mae)}"),
    ]


def _build_training_baseline(tree: Tree) -> Metric:
    root = tree.root
    if tree.is_regression:
        description = f"always saying {format_number(root.prediction)}, on the training rows"
        return Metric("Mean baseline", format_number(0), description)
    accuracy = format_percent(root.class_totals.max() / root.weighted_row_count)
    return Metric("Majority baseline", accuracy, f"always saying {get_majority_class(tree)}, on the training rows")
