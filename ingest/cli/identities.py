"""Commands that put identities right."""

from typing import Annotated

from typer import Argument, Context, Option

from ingest.cli.app import By, Folder, Json, Note, app, print_json, print_table, workspace
from ingest.words import counted

NEXT = "The next night proposes it for review. To see it now: vivo-ingest nightly --replay"


@app.command()
def duplicates(
    context: Context,
    kind: Annotated[str, Argument(help="people, organizations, journals, publications or grants.")],
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """List the pairs in production that seem to be one.

    Example: vivo-ingest duplicates people
    """
    pairs = workspace(context, folder).duplicates(kind)
    if as_json:
        print_json(pairs)
    elif pairs:
        rows = [pair | {"probability": f"{pair['probability']:.0%}"} for pair in pairs]
        print_table(rows, ["probability", "name", "other_name", "reason", "one", "other"])
    else:
        print("None found.")


@app.command()
def merge(
    context: Context,
    keep: Annotated[str, Argument(help="The IRI that stays, or the end of it.")],
    lose: Annotated[str, Argument(help="The IRI that goes.")],
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Merge the second entity into the first, moving every link.

    Example: vivo-ingest merge n1736 n8842
    """
    workspace(context, folder, by).merge(keep, lose, note=note)
    print(NEXT)


@app.command()
def split(
    context: Context,
    iri: Annotated[str, Argument(help="The entity, or the end of its IRI. `why SOURCE:KEY` shows it.")],
    record: Annotated[str, Argument(help="SOURCE:KEY, or the IRI of a work that the person did not write.")],
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Put a wrong match right: part an entity from a record, or a person from a work.

    Example: vivo-ingest split n1736 staff:00417
    """
    workspace(context, folder, by).split(iri, record, note=note)
    print(NEXT)


@app.command()
def train(
    context: Context,
    kind: Annotated[str, Argument(help="authors, people, organizations, journals, publications or grants.")],
    accept: Annotated[bool, Option("--accept", help="Use the new weights from now on.")] = False,
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """Refit the matcher to this site's verdicts, and compare before and after. Nothing changes until accepted.

    Example: vivo-ingest train authors
    """
    result = workspace(context, folder).train(kind, accept=accept)
    if as_json:
        return print_json(result)
    print(f"Learnt from {counted(result['labelled'], 'labelled record')}.")
    print_table([{"weights": when} | {k: f"{v:.3f}" for k, v in result[when].items()} for when in ("before", "after")])
    print("No label shows these, so they keep their default weights:", *result["defaults"], sep="\n  ")
    if result["charts"]:
        print(f"Splink's charts of the new weights are in {result['charts']}.")
    return print(
        f"Saved as state/models/{kind}.json; delete it to go back." if accept else "To use them, add --accept."
    )
