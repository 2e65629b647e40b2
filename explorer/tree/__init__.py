"""Decision tree learning. Reading order: kernels.criterion, kernels.splitter, builders.breadth_first, pruning."""
