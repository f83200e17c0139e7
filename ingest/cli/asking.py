"""The analyst's commands."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ingest.cli.app import Folder, Json, app, print_json, print_table, workspace
from ingest.errors import UsageError


@app.command()
def query(
    context: Context,
    text: Annotated[
        str | None, Argument(metavar="TEXT_OR_FILE_OR_NAME", help="Without it, list the named queries.")
    ] = None,
    format: Annotated[str, Option(help="table, csv, tsv, json or xml; for CONSTRUCT, nt, ttl or xml.")] = "table",
    values: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Give a query's variable a value.")
    ] = None,
    folder: Folder = None,
) -> None:
    """Run SPARQL on the staging store: production with the pending changes made.

    Example: vivo-ingest query changes-for-person --set name=Quaye --format csv
    """
    from ingest.staging.queries import named_queries, query_text
    from ingest.staging.results import rows_of, write_result

    site = workspace(context, folder)
    named = named_queries(site.folders.root / "sparql")
    if not text:
        return print_table(
            [{"name": name, "finds": query.partition("\n")[0].lstrip("# ")} for name, query in named.items()]
        )
    if any("=" not in value for value in values or ()):
        raise UsageError("--set takes NAME=VALUE.")
    result = site.query(
        query_text(text, named), {name: value for name, _, value in (v.partition("=") for v in values or ())}
    )
    if format == "table" and (rows := rows_of(result)) is not None:
        return print_table(rows) if rows else print("No results.")
    return write_result(result, format, sys.stdout.buffer)


@app.command()
def accumulators(
    context: Context,
    name: Annotated[str | None, Argument(help="The one to export. Without it, list them.")] = None,
    format: Annotated[str | None, Option(help="csv, xml or parquet. Default: as --out ends, else csv.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: standard output.")] = None,
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """List the night's tables of production's people, organisations and so on, or export one.

    Example: vivo-ingest accumulators people --out people.parquet
    """
    from tempfile import TemporaryDirectory

    site = workspace(context, folder)
    if not name:
        return (print_json if as_json else print_table)(site.accumulators())
    if out:
        return site.export_accumulator(name, out, format or out.suffix[1:].lower() or "csv")
    with TemporaryDirectory() as scratch:
        site.export_accumulator(name, path := Path(scratch) / "export", format or "csv")
        with path.open("rb") as file:
            return shutil.copyfileobj(file, sys.stdout.buffer)


@app.command()
def export(
    context: Context,
    out: Annotated[Path, Argument(help="A file for nt and cerif; a folder for csv and parquet.")],
    format: Annotated[str, Option(help="nt, cerif, csv or parquet. Tables can be edited and fed back.")] = "nt",
    production: Annotated[bool, Option("--production", help="Without the pending changes.")] = False,
    with_hidden: Annotated[bool, Option("--with-hidden", help="With what people have hidden in VIVO.")] = False,
    folder: Folder = None,
) -> None:
    """Write staging or production as RDF, as OpenAIRE CERIF XML, or as one table per kind.

    Example: vivo-ingest export tables --format csv --production
    """
    workspace(context, folder).export(format, out, production=production, with_hidden=with_hidden)
    print(f"Wrote {out}.")
