"""The split search as steps, sentences, formulas and rules. Results are plain data, with no `Node` or `Tree`."""
