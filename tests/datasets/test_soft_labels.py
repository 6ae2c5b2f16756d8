import numpy as np
import pytest
from support import FAITH, NATURE, write_csv

from axiolens.datasets.own_labels import read_own_labels
from axiolens.errors import InputError

GRADES = {"sure": 0.9, "possible": 0.25}


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        (["Cost", "Trust"], ["0.9", ".25"], ["", "9e-1"]),
        (["Cost", "Trust"], ["0,9", "25 %"], ["no", "90%"]),
        (["Cost", "Trust"], ["Sure", "possible"], ["0", "SURE "]),
        (["Sure", "Possible"], ["Cost", "Trust; Cost"], ["Trust", ""]),
    ],
    ids=["numbers", "commas-and-percentages", "grades-in-cells", "a-list-for-each-grade"],
)
def test_soft_labels_are_read_however_they_are_written(tmp_path, header, first, second):
    path = write_csv(tmp_path / "t.csv", ["text", *header], [[NATURE, *first], [FAITH, *second]])
    taxonomy, rows, _ = read_own_labels(path, None, grades=GRADES)
    assert taxonomy.level().names == ["Cost", "Trust"]
    assert rows.probabilities["value"] == pytest.approx(np.array([[0.9, 0.25], [0, 0.9]]))
    assert rows.labels["value"].tolist() == [[True, False], [False, True]]


def test_a_weight_beside_flags_is_no_label(tmp_path):
    rows = [[NATURE, 1, 0.4], [FAITH, 0, 0.7]]
    path = write_csv(tmp_path / "t.csv", ["text", "Cost", "weight"], rows)
    taxonomy, _, notes = read_own_labels(path, None)
    assert taxonomy.level().names == ["Cost"]
    assert any("'weight' could be soft labels" in note for note in notes)


def test_a_chance_above_one_is_refused(tmp_path):
    path = write_csv(tmp_path / "t.csv", ["text", "A", "B"], [[NATURE, 0.5, 85], [FAITH, 0, 1]])
    with pytest.raises(InputError, match="row 1: column 'B' holds '85'"):
        read_own_labels(path, None, label_columns=["A", "B"])
