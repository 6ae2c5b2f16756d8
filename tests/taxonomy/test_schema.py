import pytest
from support import read_csv

from axiolens.errors import InputError
from axiolens.taxonomy import read_taxonomy, schwartz


def test_the_built_in_levels_are_whole_and_described():
    assert [len(level.values) for level in schwartz().levels] == [54, 20, 10, 4]
    assert all(value.description for level in schwartz().levels for value in level.values)
    assert all(value.hypothesis for value in schwartz().level().values)


def test_names_and_memberships_are_the_data_sets(data):
    labels = read_csv(data / "valueeval23" / "labels-validation.tsv")
    assert list(labels[0])[1:] == schwartz().level().names
    published = {tuple(row.values())[:2] for row in read_csv(data / "taxonomy.tsv")}
    assert {(m, v.name) for v in schwartz().level().values for m in v.members} == published


def test_the_ten_basic_values_leave_out_face_and_humility():
    members = {name for value in schwartz().level("basic").values for name in value.members}
    assert set(schwartz().level().names) - members == {"Face", "Humility"}


@pytest.mark.parametrize("typed", ["4", "Higher Order", "higher_order"])
def test_a_level_is_found_as_people_type_it(typed):
    assert schwartz().level(typed).name == "higher-order"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('values = [{name = "A"}, {name = "a"}]', "repeated"),
        ('values = [{name = "A; B"}]', "separates names"),
        ('format = 2\nvalues = [{name = "A"}]', "upgrade axiolens"),
        ("values = [", "Cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "t.toml").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_taxonomy(tmp_path / "t.toml")
