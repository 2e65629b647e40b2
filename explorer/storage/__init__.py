"""The persistent formats: project files and lesson links."""
