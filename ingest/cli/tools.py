"""Commands that need no workspace."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ingest.cli.app import app
from ingest.words import counted


@app.command()
def convert(
    file: Path,
    format: Annotated[
        str | None, Option(help="table, pubmed or another format. Default: as the file's name ends.")
    ] = None,
    kind: Annotated[str | None, Option(help="What a table's rows are, such as people.")] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write the counts and the problems as JSON.")] = None,
    namespace: Annotated[str, Option(help="Of the new IRIs.")] = "https://vivo.example.edu/individual/",
    language: Annotated[str, Option(help="The tag on text.")] = "en-US",
    iri_key: Annotated[str, Option(help="The secret behind the IRIs. Set it if keys are private.")] = "convert",
    date_order: Annotated[str | None, Option(help="day-first or month-first, if the dates do not show it.")] = None,
) -> None:
    """Print one file as VIVO N-Triples.

    Example: vivo-ingest convert staff.csv --kind people > staff.nt
    """
    from ingest.convert import convert as convert_file

    counts = convert_file(
        file,
        sys.stdout.buffer,
        format=format,
        kind=kind,
        namespace=namespace,
        language=language,
        iri_key=iri_key,
        date_order=date_order,
    )
    if report:
        report.write_text(json.dumps(counts, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    print(
        ", ".join(f"{counts[name]:,} {name}" for name in ("read", "converted", "skipped", "rejected")), file=sys.stderr
    )
    if counts["unread_columns"]:
        print(f"Columns not used: {', '.join(counts['unread_columns'])}", file=sys.stderr)
    for problem in [] if report else [found for found in counts["problems"] if found["level"] != "skipped"][:10]:
        print(
            ": ".join(filter(None, (problem[part] for part in ("place", "field", "value", "problem")))), file=sys.stderr
        )


@app.command()
def match(
    kind: Annotated[str, Argument(help="people, authors, publications, organizations, journals or grants.")],
    file: Path,
    known: Annotated[
        Path | None, Option(metavar="FILE", help="The table to match against. Without it, find duplicates.")
    ] = None,
    splink: Annotated[
        Path | None, Option(metavar="DIR", help="Also write Splink's model, charts and prepared tables there.")
    ] = None,
) -> None:
    """Run the night's matcher on tables, and print its decisions as CSV.

    Example: vivo-ingest match journals titles.csv --known journals.csv
    """
    from ingest.matching.files import match_files

    match_files(kind, file, known, sys.stdout, splink=splink)


@app.command()
def diff(
    old: Path, new: Path, out: Annotated[Path, Option(metavar="DIR", help="Where add.nt and retract.nt go.")]
) -> None:
    """Write the triples to add and to retract between two RDF files.

    Example: vivo-ingest diff yesterday.nt today.nt --out changes
    """
    from ingest.rdf.difference import diff_files

    adds, retractions = diff_files(old, new, out)
    print(f"{counted(adds, 'triple')} to add and {retractions:,} to retract.")
