"""The curator's commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ingest.cli.app import By, Folder, Json, Note, app, cell, print_json, print_table, workspace
from ingest.cli.printing import print_change, print_question, print_status, print_why
from ingest.errors import UsageError
from ingest.review.filter import Filter
from ingest.review.status import warnings
from ingest.words import counted
from ingest.workspace import Workspace

Ids = Annotated[list[str] | None, Argument(help="Changes, such as c1a2b3c4d5e, or their lines, such as c1a2b3c4d5e.2.")]
All = Annotated[bool, Option("--all", help="Every pending change. It answers no question.")]
Sources = Annotated[list[str] | None, Option("--source", help="Those from this source.")]
Kinds = Annotated[list[str] | None, Option("--kind", help="Those about this kind, such as people.")]
Types = Annotated[list[str] | None, Option("--type", help="Those of this type, such as new, update or remove.")]
Fields = Annotated[list[str] | None, Option("--field", help="Those about this field, such as title.")]
Sheet = Annotated[
    Path | None, Option("--csv", metavar="FILE", help="Take the decisions in an edited copy of the pending CSV.")
]


def _filter(everything: bool, *lists: list[str] | None) -> Filter | None:
    return Filter(*(values or () for values in lists)) if everything or any(lists) else None


@app.command()
def status(
    context: Context,
    folder: Folder = None,
    listing: Annotated[bool, Option("--list", help="List the open changes and questions with their ids.")] = False,
    rejected: Annotated[bool, Option("--rejected", help="List the rejected and blocked changes.")] = False,
    as_json: Json = False,
) -> None:
    """Say what is pending.

    Example: vivo-ingest status --list
    """
    site = workspace(context, folder)
    if not listing and not rejected:
        return (print_json if as_json else print_status)(site.status())
    changes = site.changes(("rejected", "blocked") if rejected else ("pending", "approved"))
    questions = [] if rejected else site.questions()
    if as_json:
        return print_json({"changes": changes, "questions": questions})
    print_table(changes, ["id", "status", "type", "kind", "sources", "name"])
    if bool(changes) == bool(questions):
        print("" if changes else "Nothing.")
    return print_table(questions, ["id", "type", "name", "text"])


@app.command()
def show(
    context: Context,
    identifier: Annotated[str, Argument(metavar="ID", help="A change or a question.")],
    folder: Folder = None,
    triples: Annotated[bool, Option("--triples", help="Print a change's triples too.")] = False,
    as_json: Json = False,
) -> None:
    """Show one change or question in words.

    Example: vivo-ingest show c1a2b3c4d5e
    """
    shown = workspace(context, folder).show(identifier)
    if as_json:
        print_json(shown)
    elif "lines" in shown:
        print_change(shown, triples)
    else:
        print_question(shown)


@app.command()
def why(
    context: Context,
    entity: Annotated[str, Argument(help="Its IRI, the end of that (n1736), or a record as SOURCE:KEY.")],
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """Say where each value of an entity came from.

    Example: vivo-ingest why staff:00417
    """
    (print_json if as_json else print_why)(workspace(context, folder).why(entity))


def judge(
    context: Context,
    ids: Ids = None,
    everything: All = False,
    sources: Sources = None,
    kinds: Kinds = None,
    types: Types = None,
    fields: Fields = None,
    sheet: Sheet = None,
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Both `approve` and `reject`."""
    site, where = workspace(context, folder, by), _filter(everything, sources, kinds, types, fields)
    verb = context.info_name
    if sheet:
        return print(f"Took {counted(site.review_sheet(sheet), 'decision')}.")
    if not ids and not where:
        raise UsageError(f"Say what to {verb}: ids, a filter such as --source staff, --csv FILE, or --all.")
    if verb == "reject":
        return print(f"Rejected {counted(site.reject(*ids or (), where=where, note=note), 'change')}.")
    print(f"Approved {counted(site.approve(*ids or (), where=where, note=note), 'change')}.")
    if not everything and (needed := site.unapproved_needs()):
        print("Approved changes will wait until these are approved too:")
        print_table(needed[:20])
    return None


app.command(
    "approve",
    help="""Approve changes, so that apply writes them.

    Example: vivo-ingest approve --source staff --type new
    """,
)(judge)
app.command(
    "reject",
    help="""Reject changes or single lines. A rejected value returns only when it changes.

    Example: vivo-ingest reject c1a2b3c4d5e.2 --note "private number"
    """,
)(judge)


@app.command()
def decide(
    context: Context,
    words: Annotated[
        list[str] | None, Argument(metavar="[ID] ANSWER [NUMBER_OR_IRI]", help="`show ID` lists the answers.")
    ] = None,
    sources: Sources = None,
    kinds: Kinds = None,
    types: Annotated[list[str] | None, Option("--type", help="Questions of this type, such as conflict.")] = None,
    always: Annotated[bool, Option("--always", help="Also for all with the same identifier, now and later.")] = False,
    fields: Fields = None,
    sheet: Sheet = None,
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Answer a question, or all open ones that fit a filter. Answers on identity take effect in the next night.

    Example: vivo-ingest decide q1a2b3c4d5e same
    """
    site, where, words = workspace(context, folder, by), _filter(False, sources, kinds, types, fields), words or []
    if sheet:
        return print(f"Took {counted(site.review_sheet(sheet), 'answer')}.")
    if len(words) not in ((1,) if where else (2, 3)):
        raise UsageError("Give a question's id and an answer, a filter and an answer, or --csv FILE.")
    if where:
        questions = [question for question in site.questions(where) if words[0] in question["answers"]]
        site.decide_all([(question["id"], words[0], None, note) for question in questions])
    else:
        questions = [site.show(words[0])]
        site.decide(*words, note=note, always=always)
    print(f"Answered {counted(len(questions), 'question')}.")
    if any(question["type"] != "conflict" for question in questions):
        print("The next night acts on it. To see the result now: vivo-ingest nightly --replay")
    return None


@app.command()
def reopen(
    context: Context,
    ids: Annotated[list[str], Argument(help="Changes, lines or questions.")],
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Take back a verdict or an answer.

    Example: vivo-ingest reopen q1a2b3c4d5e
    """
    workspace(context, folder, by).reopen(*ids, note=note)
    print("Taken back.")


@app.command()
def suppress(
    context: Context,
    person: Annotated[
        str | None, Argument(help="An IRI, an ORCID iD or SOURCE:KEY. Without one, print the list.")
    ] = None,
    lift: Annotated[bool, Option("--lift", help="Take the person off the list.")] = False,
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Keep a person out of VIVO. It holds at once, and the removal of their whole profile is proposed.

    Example: vivo-ingest suppress staff:00417 --note "asked on 3 May"
    """
    from ingest.review import suppressions

    site = workspace(context, folder, by)
    if not person:
        print_table(suppressions.listed(site.folders.database))
    elif lift:
        site.lift_suppression(person)
        print("Lifted. Whatever the sources have is proposed again.")
    else:
        name = site.suppress(person, note=note)
        unknown = (
            f"The last night knew nobody as {person}. It is on the list, and holds if they come. Check the spelling."
        )
        print(f"Suppressed {cell(name)}." if name else unknown)
        if site.folders.nights.current():
            _print_removals(site)


def _print_removals(site: Workspace) -> None:
    removals = [change for change in site.changes() if change["type"] == "suppress"]
    for change in removals:
        for line in site.show(change["id"])["lines"]:
            print(f"{change['id']} removes {line['field']}: {cell(line['before'])}")
    if removals:
        print("VIVO shows it until you run: vivo-ingest approve --type suppress, then vivo-ingest apply")
    for warning in warnings(site.status()):
        print(f"Attention: {cell(warning)}")
