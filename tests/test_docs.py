"""The manual's examples, figures and links. docs/contributing.md describes how pages mark them."""

import doctest
import pkgutil
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from support import NAMESPACE, command

from ingest.cli import app
from ingest.model.shapes.compile import load_shapes
from ingest.site.loading import parse_config
from ingest.sources import starting

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
BLOCK = re.compile(r"^```(\w*)(?: (file|append)=(\S+))?\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Times, ids and new IRIs differ between workspaces.
VARYING = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d|\b[cq][0-9a-f]{10}\b|-[0-9a-f]{16}\b")
UNITS = {"": 1, "%": 0.01, "MB": 1 << 20, "GB": 1 << 30}


def pages_with(pattern):
    found = [path for path, text in PAGES.items() if re.search(pattern, text)]
    assert found
    return pytest.mark.parametrize("page", found, ids=lambda path: path.stem)


def test_the_reference_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert PAGES[path] == text, "run: python docs/generate.py"


def test_the_readme_lists_every_page():
    assert [path.name for path in list(PAGES)[1:] if f"(docs/{path.name})" not in PAGES[ROOT / "README.md"]] == []


@pages_with(r"\]\(")
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)", BLOCK.sub("", PAGES[page])):
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", PAGES[target]))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pages_with(r"`(ingest|tests|benchmarks|training)/")
def test_the_files_that_a_page_names_exist(page):
    names = re.findall(r"\b(?:ingest|tests|benchmarks|training)/[a-z_/]+\.(?:py|sql|toml)\b", PAGES[page])
    assert [name for name in names if not (ROOT / name).exists()] == []


@pages_with("```toml\n")
def test_the_configuration_examples_are_valid(page):
    kinds = {"staff": "people", "directory": "people", "grants": "grants"}
    usual = {"namespace": NAMESPACE, "sources": {name: {"kind": kind, "path": "a.csv"} for name, kind in kinds.items()}}
    for language, _, name, text in BLOCK.findall(PAGES[page]):
        if language == "toml" and not name:
            parse_config(usual | tomllib.loads(text), load_shapes(), page.name)


def test_the_example_shapes_compile(tmp_path):
    blocks = BLOCK.findall(PAGES[ROOT / "docs/shapes.md"])
    (tmp_path / "local.ttl").write_text("".join(text for language, _, _, text in blocks if language == "turtle"))
    assert {"netid", "office"} < set(load_shapes(tmp_path).kinds["people"].fields)


def test_what_init_leaves_commented_out_is_valid(tmp_path):
    (tmp_path / "local.ttl").write_text(re.sub(r"(?m)^# (?=ingest:|local:|  )", "", starting.LOCAL_SHAPES))
    shapes = load_shapes(tmp_path)
    assert {"netid", "office"} < set(shapes.kinds["people"].fields)
    examples = re.findall(r"(?m)^# (\[.*|\w+ = .*)", starting.TEMPLATE.partition("# Sources")[2])
    assert len(parse_config({"namespace": NAMESPACE} | tomllib.loads("\n".join(examples)), shapes, "").sources) == 6


@pages_with("vivo-ingest ")
def test_the_command_lines_parse(page):
    group = typer.main.get_command(app)
    for each in group.commands.values():
        each.callback = None
    blocks = [text for language, _, _, text in BLOCK.findall(PAGES[page]) if language != "console"]
    spans = re.findall(r"`([^`]+)`", BLOCK.sub("", PAGES[page]))
    spans += [f"vivo-ingest {span}" for span in spans if span.split(" ")[0] in group.commands and " --" in span]
    for line in re.findall(r"(?m)(?:^|&& |bin/)vivo-ingest (.*?)(?=\s+[#>|&]|\) \||$)", "\n".join(blocks + spans)):
        words = ["1" if word in ("RUN", "N") else word for word in shlex.split(line)]
        if len(words) > 1 or words[0] not in group.commands:
            assert group.main(words, standalone_mode=False) in (None, 0), line


def test_each_limit_is_the_constant_that_it_links_to():
    limits = re.findall(r'\[([\d,]+) ?(%|[MG]B|)\]\(\.\./(\S+)\.py "([\w.]+)"\)', PAGES[ROOT / "docs/limits.md"])
    assert len(limits) == PAGES[ROOT / "docs/limits.md"].count('.py "') > 0
    for number, unit, module, name in limits:
        stated = int(number.replace(",", "")) * UNITS[unit]
        assert pkgutil.resolve_name(f"{module.replace('/', '.')}:{name}") == pytest.approx(stated), name


@pages_with("```console\n")
def test_the_walk_throughs_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, how, name, text in BLOCK.findall(PAGES[page]):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            with Path(name).open("a" if how == "append" else "w", encoding="utf-8") as file:
                file.write(text)
        for step in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else ():
            line, _, shown = step.partition("\n")
            printed = _typed(shlex.split(line), monkeypatch)
            wanted, got = (VARYING.sub("#", each) for each in (shown, printed))
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(wanted, got, flags), f"$ {line}\n{printed}"


def _typed(words, monkeypatch):
    """What a terminal would show. A package is installed for this test alone."""
    match words:
        case ["vivo-ingest", *arguments]:
            result = command(*arguments)
            assert result.status == 0, result
            return result.out + result.err
        case ["cat", name]:
            return Path(name).read_text(encoding="utf-8-sig")
        case ["cd", folder]:
            monkeypatch.chdir(folder)
        case ["pip", "install", *arguments]:
            offline = ["--no-index", "--no-build-isolation", "--no-deps", "--target", "installed"]
            subprocess.run([sys.executable, "-m", "pip", "install", *offline, *arguments], check=True)
            monkeypatch.syspath_prepend(Path("installed").resolve())
        case _:
            pytest.fail(f"a walk-through cannot run {words[0]}")
    return ""
