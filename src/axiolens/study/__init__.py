"""Findings from a scored table in memory, and the sheets on which people code a sample of it."""

from axiolens.study.aggregation import aggregate
from axiolens.study.coding.sampling import sample
from axiolens.study.findings import Profile
from axiolens.study.options import ProfileOptions
from axiolens.study.profiling import profile

__all__ = ["Profile", "ProfileOptions", "aggregate", "profile", "sample"]
