"""A file that the user names is written into, not replaced."""

import pytest


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("export out/all.nt", "all.nt"),
        ("export out --format parquet", "people.parquet"),
        ("accumulators people --out out/people.csv", "people.csv"),
        ("accumulators people --out out/people.parquet", "people.parquet"),
        ("diff old.nt new.nt --out out", "add.nt"),
    ],
)
def test_a_link_its_targets_mode_and_its_neighbours_are_kept(site, tmp_path, monkeypatch, words, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.nt").write_text("")
    (tmp_path / "new.nt").write_text('<urn:a> <urn:p> "1" .\n')
    (out := tmp_path / "out").mkdir()
    (published := tmp_path / "published").write_bytes(b"stale" * 100_000)
    published.chmod(0o600)
    (out / name).symlink_to(published)
    (neighbour := out / f"tmp_{name}").write_text("mine")
    site.run(*words.split())
    assert (out / name).is_symlink() and published.stat().st_mode & 0o777 == 0o600
    assert published.read_bytes() and b"stale" not in published.read_bytes()
    assert neighbour.read_text() == "mine"
