"""Labelled data: the shared task's files, and users' own tables."""
