"""A quick, seeded part of benchmarks/measure/false_findings.py."""

import pytest
from support import unavailable

from benchmarks.measure.false_findings import measure
from benchmarks.measure.study_designs import DESIGNS, Population
from benchmarks.shared import VALUEEVAL

STUDIES = 20
MOST_DISCOVERIES = 0.2
"""With so few studies. Each of these designs once made half of them or more find something."""
ONCE_FALSE = ("genres", "pasted", "user ids", "interviewer", "regions", "income", "years")


@pytest.fixture(scope="module")
def population():
    if not VALUEEVAL.is_dir():
        unavailable("needs the shared task's data")
    return Population()


@pytest.mark.parametrize("name", [n for n in DESIGNS if any(word in n for word in ONCE_FALSE)])
def test_a_design_without_an_effect_seldom_gives_a_finding(population, name):
    figures = measure(name, population, STUDIES)
    assert figures["discoveries"] <= MOST_DISCOVERIES and figures["small_p"] < 0.11


@pytest.mark.parametrize("name", [name for name, design in DESIGNS.items() if design.shares])
def test_a_plain_effect_is_found(population, name):
    assert measure(name, population, STUDIES)["power_clear"] >= 0.75
