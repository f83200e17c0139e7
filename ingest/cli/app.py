"""The Typer application, and what all commands share."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ingest.pipeline.progress import shown_progress
from ingest.workspace import Workspace

HELD_BACK = 3

SECTIONS = {
    "Setting up": ("demo", "init", "check", "profile", "take-over"),
    "Every day": ("nightly", "status", "show", "approve", "reject", "decide", "apply"),
    "Putting things right": ("why", "reopen", "override", "duplicates", "merge", "split", "suppress", "undo", "train"),
    "Reports": ("quality", "history", "query", "accumulators", "export"),
    "The review desk": ("serve", "account", "token"),
    "Without a workspace": ("convert", "match", "diff"),
}


class Commands(TyperGroup):
    """Lists the commands in the order in which people need them, each with its whole first sentence."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])


app = typer.Typer(
    cls=Commands, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)

Folder = Annotated[Path | None, typer.Option("-C", metavar="DIR", help="The workspace, if not the current folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Note = Annotated[str | None, typer.Option(help="Why, for the history.")]
By = Annotated[str | None, typer.Option(help="Who decides. Default: your login name.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"vivo-ingest {version('vivo-ingest')}")
        raise typer.Exit


@app.callback()
def start(
    context: typer.Context,
    folder: Folder = None,
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Feed VIVO every night, with a curator's review before anything is written.

    Example: vivo-ingest demo
    """
    context.obj = folder


def workspace(context: typer.Context, folder: Path | None, by: str | None = None) -> Workspace:
    """`-C` may come before or after the command's name."""
    return Workspace(folder or context.obj or Path(), who=by)


@contextmanager
def busy_workspace(context: typer.Context, folder: Path | None, by: str | None = None) -> Iterator[Workspace]:
    with shown_progress() as progress:
        yield Workspace(folder or context.obj or Path(), who=by, progress=progress)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False))


def print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] | None = None) -> None:
    """Plain aligned text, so that it can be searched and piped."""
    if not rows:
        return
    columns = columns or list(rows[0])
    grid = [
        [name.replace("_", " ").upper() for name in columns],
        *([cell(row[name]) for name in columns] for row in rows),
    ]
    widths = [min(max(len(line[n]) for line in grid), 60) for n in range(len(columns))]
    for line in grid:
        print("  ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)).rstrip())


def cell(value: object) -> str:
    """Text from a source must not steer the terminal."""
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    text = "" if value is None else f"{value:,}" if type(value) is int else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
