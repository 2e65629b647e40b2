"""Brute-force pruning through the public node interface. `collapsed_ids` are the nodes that count as leaves."""


def list_leaves(node, collapsed_ids):
    if node.is_leaf or node.id in collapsed_ids:
        return [node]
    return [leaf for child in node.children.values() for leaf in list_leaves(child, collapsed_ids)]


def list_splits(node, collapsed_ids):
    if node.is_leaf or node.id in collapsed_ids:
        return []
    return [node, *(split for child in node.children.values() for split in list_splits(child, collapsed_ids))]


def count_errors(node):
    return node.row_count - node.counts[node.prediction]


def compute_total_loss(tree, paths, y_true, collapsed_ids):
    loss = 0.0
    for path, value in zip(paths, y_true, strict=True):
        prediction = next((node for node in path if node.id in collapsed_ids), path[-1]).prediction
        loss += (prediction - value) ** 2 if tree.is_regression else prediction != value
    return loss


def list_paths(tree, rows):
    nodes = [tree.nodes[node_id] for node_id in tree.apply(rows)]
    return [[*(ancestor for ancestor, _ in node.ancestors), node] for node in nodes]


def reduce_error(tree, validation):
    """Try every collapse in every round, and return the ids of those that Mitchell's rule makes, in order."""
    paths, y_true, collapsed_ids = list_paths(tree, validation), validation[tree.target].tolist(), []
    while splits := list_splits(tree.root, collapsed_ids):
        losses = {node.id: compute_total_loss(tree, paths, y_true, {*collapsed_ids, node.id}) for node in splits}
        loss, node_id = min((loss, node_id) for node_id, loss in losses.items())
        if loss > compute_total_loss(tree, paths, y_true, set(collapsed_ids)):
            break
        collapsed_ids.append(node_id)
    return collapsed_ids
