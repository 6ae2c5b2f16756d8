"""Scoring whole files: locally and resumably, or on Ray Data."""
