import pytest
from workspace import running_app, survey


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("app") / "studies") as running:
        yield running
        running.terminate()
        assert "Traceback" not in running.stdout.read()
        assert not list(running.temporary.glob("pymp-*"))


@pytest.fixture
def table(tmp_path):
    return survey(tmp_path / "town.csv")


@pytest.fixture
def study(app, table):
    return app.client.scored(table)
