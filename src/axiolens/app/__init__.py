"""The workspace in the browser: its screens, and its store of studies."""
