"""The operator's commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from ingest.cli.app import HELD_BACK, By, Folder, Json, Note, app, busy_workspace, print_json, print_table, workspace
from ingest.cli.printing import print_next_step, print_status
from ingest.errors import UsageError
from ingest.review.status import held_back
from ingest.state import history as records
from ingest.words import counted


@app.command()
def demo(context: Context, folder: Annotated[Path | None, Argument(help="Default: vivo-demo.")] = None) -> None:
    """Make a sample university and run it through its nights.

    Example: vivo-ingest demo /tmp/university
    """
    from ingest.cli.demo import run_demo

    for line in run_demo(folder or context.obj or Path("vivo-demo")):
        print(line, flush=True)


@app.command()
def init(
    context: Context,
    folder: Annotated[Path | None, Argument(help="Default: the current folder.")] = None,
    table: Annotated[Path | None, Option("--from", metavar="FILE", help="Add a draft of this table's source.")] = None,
    kind: Annotated[str | None, Option(help="What its rows are, such as positions. Default: a guess.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet, if it is a workbook with several.")] = None,
) -> None:
    """Make a workspace with a commented ingest.toml, or add a table to one.

    Example: vivo-ingest init /srv/vivo-ingest --from hr.xlsx --kind positions
    """
    from ingest.sources.starting import add_source, start_workspace

    folder = folder or context.obj or Path()
    if table:
        draft = add_source(folder, table, kind, sheet)
        print(f"Added to {folder / 'ingest.toml'}:\n\n{draft.toml}")
        for task in draft.to_do:
            print(task, end="\n\n")
        print("Correct the guesses there, then run: vivo-ingest check")
    elif kind or sheet:
        raise UsageError("--kind and --sheet describe a table. Name it with --from FILE.")
    else:
        print(f"Wrote {start_workspace(folder)}. Edit it, or add a table with: vivo-ingest init --from FILE")


@app.command()
def check(context: Context, folder: Folder = None, as_json: Json = False) -> None:
    """Validate the configuration, reach production and read each source, changing nothing.

    Example: vivo-ingest -C /srv/vivo-ingest check
    """
    results = workspace(context, folder).check()
    if as_json:
        print_json(results)
    for result in [] if as_json else results:
        print(f"{'ok    ' if result['ok'] else 'FAILED'} {result['name']}: {result['message']}")
    if all(result["name"] in ("production", "ontology") for result in results) and not as_json:
        print("ingest.toml has no sources yet. To add a table, run: vivo-ingest init --from FILE")
    raise typer.Exit(0 if all(result["ok"] for result in results) else 1)


@app.command()
def nightly(
    context: Context,
    folder: Folder = None,
    accept: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="Let a source, or `production`, past its guard this once.")
    ] = None,
    restored: Annotated[
        bool, Option("--restored", help="Production was restored: propose the lost runs again.")
    ] = False,
    rematch: Annotated[bool, Option("--rematch", help="Reconsider every match that is not yet applied.")] = False,
    replay: Annotated[bool, Option("--replay", help="Use the last night's raw copies instead of the sources.")] = False,
    as_json: Json = False,
) -> None:
    """Compare the sources with production, and leave the changes in pending/. It never writes to production.

    Example: vivo-ingest -C /srv/vivo-ingest nightly
    """
    with busy_workspace(context, folder) as site:
        status = site.nightly(accept=accept or (), restored=restored, rematch=rematch, replay=replay)
    if as_json:
        print_json(status)
    else:
        print_status(status)
        print_next_step(status)
    raise typer.Exit(HELD_BACK if held_back(status) else 0)


@app.command()
def apply(
    context: Context,
    folder: Folder = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the requests and send nothing.")] = False,
    by: By = None,
    as_json: Json = False,
) -> None:
    """Write the approved changes to production, or finish an interrupted run.

    Example: vivo-ingest apply
    """
    if dry_run:
        for number, request in enumerate(workspace(context, folder).requests(), 1):
            print(f"# Request {number}\n{request}\n")
        return
    with busy_workspace(context, folder, by) as site:
        applied = site.apply()
    if as_json:
        print_json(asdict(applied))
    elif applied.exported_to:
        print(f"Run {applied.runs[-1]}: {counted(applied.written, 'change')} in {applied.exported_to}/.")
        print("In VIVO's Add/Remove RDF page, first remove retract.nt, then add add.nt.")
    elif applied.runs:
        print(f"Run {' and '.join(map(str, applied.runs))}: {counted(applied.written, 'change')} written and verified.")
    elif not applied.held:
        print("Nothing is approved, so nothing was written.")
    for word, reasons in () if as_json else (("Held", applied.held), ("Refused", applied.refused)):
        for change, reason in list(reasons.items())[:20]:
            print(f"{word} {change}: {reason}")
        if len(reasons) > 20:
            print(f"{word}: {len(reasons) - 20:,} more. --json lists them all.")
    raise typer.Exit(1 if applied.refused else HELD_BACK if applied.held else 0)


@app.command()
def undo(
    context: Context,
    run: Annotated[int, Argument(help="Its number, which `history` lists.")],
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """Propose the reverse of an applied run for review. Later edits are kept.

    Example: vivo-ingest undo 12
    """
    with busy_workspace(context, folder) as site:
        status = site.undo(run)
    (print_json if as_json else print_status)(status)
    if not as_json:
        count = sum(row["changes"] for row in status["open_changes"] if row["type"] == "undo")
        print(
            "Next: vivo-ingest approve --type undo, then vivo-ingest apply"
            if count
            else f"Nothing of run {run} is left to undo."
        )


@app.command()
def history(
    context: Context,
    run: Annotated[int | None, Argument(help="List this run's changes, and who approved each.")] = None,
    folder: Folder = None,
    decisions: Annotated[int | None, Option(metavar="N", help="List the last N verdicts and answers instead.")] = None,
    as_json: Json = False,
) -> None:
    """List the runs of apply, or who decided what.

    Example: vivo-ingest history 12
    """
    folders = workspace(context, folder).folders
    if decisions:
        rows = records.decisions(folders.database, decisions)
    else:
        rows = (
            records.changes_of_run(folders.database, folders.runs.get(run).number)
            if run
            else records.runs(folders.database)
        )
    if as_json:
        print_json(rows)
    elif not rows:
        print("Nothing yet.")
    else:
        times = ("at", "approved_at", "undo_asked")
        print_table(
            [{key: value[:19] if key in times and value else value for key, value in row.items()} for row in rows]
        )


@app.command("take-over")
def take_over(
    context: Context,
    source: str,
    folder: Folder = None,
    confirm: Annotated[bool, Option("--confirm", help="Do it, having read the list.")] = False,
    note: Note = None,
    by: By = None,
) -> None:
    """Make a source the owner of the matching data that older scripts wrote, so that its deletions flow too.

    Example: vivo-ingest take-over staff --confirm
    """
    rows = workspace(context, folder, by).take_over(source, confirm=confirm, note=note)
    print_table(rows)
    if not rows:
        print(f"Production has nothing that agrees with {source} and is not already ours.")
    elif confirm:
        print(f"From the next night on these belong to {source}, and go when it drops them.")
        if any(row["questions"] or row["removals"] for row in rows):
            print("That night also puts the questions, and proposes the removals.")
    else:
        print(f"pending/take-over.csv lists every value. To make them {source}'s, add --confirm.")
