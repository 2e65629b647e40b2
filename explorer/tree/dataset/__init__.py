"""Feature and target encoding."""
