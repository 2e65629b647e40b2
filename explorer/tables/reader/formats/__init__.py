"""One parser per file format. Each returns a `Grid`."""
