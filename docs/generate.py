"""Writes the reference pages and the diagram of the steps from the code. A test checks that they are current."""

import json
import re
import runpy
import types
import typing
from collections.abc import Iterator
from pathlib import Path

import typer
from pydantic import BaseModel

from ingest.cli import app
from ingest.config.model import Config
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.inputs import inputs_of

NOTE = "<!-- Written by docs/generate.py. -->\n"


def commands() -> Iterator[str]:
    yield (
        "# Commands\n\nCommands run in the workspace, or with `-C DIR`. [Operations](operations.md) lists the exit "
        "statuses."
    )
    yield from _command_sections(typer.main.get_command(app), [])


def _command_sections(group: typing.Any, above: list[str]) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        about, _, example = command.help.partition("Example: ")
        arguments = [p.metavar or p.name.upper() for p in command.params if p.param_type_name == "argument"]
        yield f"\n## {' '.join([*above, name, *arguments])}\n\n{' '.join(about.split())}"
        if example:
            yield f"\n```sh\n{example.strip()}\n```"
        described = [p for p in command.params if p.help and p.opts != ["-C"]]
        if described:
            yield "\n| | |\n|---|---|"
        for p in described:
            yield f"| `{p.opts[0] if p.param_type_name == 'option' else p.metavar or p.name.upper()}` | {p.help} |"
        if hasattr(command, "commands"):
            yield from _command_sections(command, [*above, name])


def configuration() -> Iterator[str]:
    yield (
        "# Configuration\n\nPaths in `ingest.toml` are relative to the workspace. `vivo-ingest check` reports all "
        "mistakes at once.\nPasswords and tokens go in environment variables. The [tutorial](tutorial.md) and "
        "[Sources](sources.md) have examples."
    )
    yield from _section(Config, "")


def _section(model: type[BaseModel], path: str, repeats: bool = False) -> Iterator[str]:
    title = f"`[[{path}]]`" if repeats else f"`[{path}]`" if path else "Top level"
    yield f"\n## {title}\n\n{' '.join((model.__doc__ or '').split())}\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    below = []
    for key, field in model.model_fields.items():
        parts = list(_parts(field.annotation))
        if inner := next((part for part in parts if isinstance(part, type) and issubclass(part, BaseModel)), None):
            holder = typing.get_origin(field.annotation)
            below.append((inner, ".".join(filter(None, [path, key, "NAME" * (holder is dict)])), holder is list))
            continue
        default = (
            "required"
            if field.is_required()
            else f"`{json.dumps(field.default)}`"
            if field.default not in (None, [], {})
            else ""
        )
        choices, meaning = [f"`{part}`" for part in parts if isinstance(part, str)], field.description or ""
        if any(choice not in meaning for choice in choices):
            meaning += f" One of {', '.join(choices)}."
        yield f"| `{key}` | {default} | {meaning.replace('|', chr(92) + '|')} |"
    for section in below:
        yield from _section(*section)


def _parts(annotation: object) -> Iterator[object]:
    if typing.get_origin(annotation) in (list, dict, typing.Literal, typing.Union, types.UnionType):
        for argument in typing.get_args(annotation):
            yield from _parts(argument)
    else:
        yield annotation


def fields() -> Iterator[str]:
    yield (
        "# Fields\n\nA new entity needs the fields in bold, and those marked * take a list. Every kind also has `id` "
        "and `iri`. A field"
        "\nthat points at another kind takes a name, or a key as `FIELD_id`, or any of that kind's fields as "
        "`FIELD.NAME`."
        "\nAuthors and the like also take `.affiliation` and `.group`; `.rank` gives a place in the list, and "
        "`.unranked` says\nthat it is not known.\n\n| Kind | Fields | Other names "
        "|\n|---|---|---|"
    )
    shapes = load_shapes()
    for kind in shapes.whole_kinds:
        inputs, cells = inputs_of(shapes, kind), []
        for name in (name for name, given in inputs.items() if given.field == name and name not in ("id", "iri")):
            bold, target = "**" * (name in kind.fields and kind.fields[name].required), shapes.target(kind, name)
            cells.append(f"{bold}`{name}`{bold}{' *' * inputs[name].many}{f' ({target.name})' if target else ''}")
        yield (
            f"| {kind.name} | {', '.join(cells)} | "
            f"{', '.join(f'`{old}` for `{new}`' for old, new in kind.aliases.items())} |"
        )


def pages() -> dict[Path, str]:
    here = Path(__file__).parent
    diagram = runpy.run_path(str(here / "diagram.py"))["diagram"]()
    architecture = (here / "architecture.md").read_text(encoding="utf-8")
    return {
        here / f"{page.__name__}.md": NOTE + "\n".join(page()) + "\n" for page in (commands, configuration, fields)
    } | {here / "architecture.md": re.sub(r"(?s)(?<=```mermaid\n).*?(?=\n```)", diagram, architecture)}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
