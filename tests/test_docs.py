import re
import runpy
import tomllib
from pathlib import Path

from ingest.config.load import parse_config
from ingest.shapes.compile import load_shapes

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def test_the_reference_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert PAGES[path] == text, "run: python docs/generate.py"


def test_links_lead_somewhere():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)]
    assert links and [link for path, link in links if not (path.parent / link).exists()] == []


def test_the_configuration_examples_are_valid():
    for name in ("README.md", "docs/sources.md", "docs/formats.md"):
        for block in re.findall(r"```toml\n(.*?)```", PAGES[ROOT / name], re.DOTALL):
            assert parse_config(
                {"namespace": "https://example.edu/individual/"} | tomllib.loads(block), load_shapes(), name
            ).sources
