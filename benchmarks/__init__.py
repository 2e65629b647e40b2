"""Benchmarks of tree fitting, the table reader and the app. Each runnable module prints Markdown tables."""
