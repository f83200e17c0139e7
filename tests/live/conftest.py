import shutil

import pytest
from live import rig
from live.rig import Site

PEOPLE = "id,given_name,family_name,title\n" + "".join(
    f"{number},{name},Lecturer\n"
    for number, name in enumerate(
        ["Żaneta,Øvrebø-李", "Mirela,Quaye", "Osric,Pell", "Hanh,Do", "Lirong,Ma", "Pia,Halloway"], 1
    )
)


@pytest.fixture(scope="session")
def running_vivo(shared):
    with rig.stand_in(shared) as server:
        yield server


@pytest.fixture(scope="session")
def running_oxigraph():
    with rig.oxigraph() as server:
        yield server


@pytest.fixture
def vivo(running_vivo):
    running_vivo.restore()
    return running_vivo


@pytest.fixture
def oxigraph(running_oxigraph):
    running_oxigraph.restore()
    return running_oxigraph


@pytest.fixture(params=["vivo", "oxigraph"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def stages(tmp_path_factory):
    """Nights are slow, so the workspaces that most tests start from are made once, with production as it then was."""
    site = Site(tmp_path_factory.mktemp("stages") / "second", {"kind": "embedded"})
    site.feed(people=PEOPLE)
    site.plan()
    first, loaded = shutil.copytree(site.folder, site.folder.with_name("first")), set(site.pending("add.nt"))
    site.run("apply")
    site.feed(people=PEOPLE.replace("Lecturer", "Reader"))
    site.plan()
    return {"first": (first, set()), "second": (site.folder, loaded)}


@pytest.fixture
def staged(stages, tmp_path):
    """A site with six approved changes: new Lecturers at the `first` stage, who become Readers at the `second`."""

    def site_at(stage, server, **settings):
        folder, production = stages[stage]
        server.restore(production)
        site = Site(shutil.copytree(folder, tmp_path / "site"), server.settings | settings)
        site.feed(people=(folder / "people.csv").read_text(encoding="utf-8"))
        return site

    return site_at
