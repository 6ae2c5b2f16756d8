"""Samples that people code: drawing them, their sheets, and the codes that come back."""
