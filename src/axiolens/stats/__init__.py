"""Estimators as functions of arrays. Nothing here knows a file, a value or an option."""
