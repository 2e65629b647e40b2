"""The browser components: their ES modules and CSS, and the code that builds their JSON payloads."""
