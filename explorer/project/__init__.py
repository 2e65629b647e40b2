"""The project state, the actions that change it, and the cached pipeline that derives results from it."""
