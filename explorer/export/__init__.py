"""Export of a tree as text, code, images, a handout or a script."""
