"""Builds the frames of the Steps lesson, which `static/steps_player.js` displays."""
