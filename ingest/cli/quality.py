"""The data steward's commands."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from ingest.cli.app import By, Folder, Json, Note, app, cell, print_json, print_table, workspace
from ingest.errors import UsageError, suggestion
from ingest.words import counted

Row = dict[str, Any]
WIDTH = 40


@app.command()
def profile(
    context: Context,
    name: Annotated[str, Argument(metavar="FILE_OR_SOURCE")],
    format: Annotated[str, Option(help="Of a file: table, pubmed or another format.")] = "table",
    kind: Annotated[str | None, Option(help="What a file's rows are, so that the proposals name its fields.")] = None,
    outliers: Annotated[
        float, Option(metavar="SHARE", help="At most this share of any data lies as far out as an outlier.")
    ] = 0.01,
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """Describe what a file or a source holds, and propose rules and lookups for it.

    Example: vivo-ingest profile staff.csv --kind people
    """
    from ingest.quality.profiling import profile_file, profile_source

    root = folder or context.obj or Path()
    if Path(name).is_file() or not (root / "ingest.toml").is_file() or (root / name).is_file():
        path = Path(name) if Path(name).is_file() else root / name
        found = profile_file(path, format=format, kind=kind, share=outliers)
    else:
        folders = workspace(context, folder).folders
        if name not in (sources := folders.site(with_key=False).config.sources):
            raise UsageError(f'"{name}" is neither a file nor a source. {suggestion(name, sources)}')
        found = profile_source(folders, name, share=outliers)
    (print_json if as_json else _print_profile)(found)


@app.command()
def quality(
    context: Context,
    source: Annotated[str | None, Argument(help="Show this source, field by field.")] = None,
    digest: Annotated[bool, Option("--digest", help="Send what is pending to where alerts go.")] = False,
    folder: Folder = None,
    as_json: Json = False,
) -> None:
    """Show the quality of each source, its trend, what is wrong and where errors gather.

    Example: vivo-ingest quality staff
    """
    site = workspace(context, folder)
    if digest:
        from ingest.night.alerts import send_digest

        return print("\n".join(map(cell, send_digest(site.folders, site.status()))))
    found = site.quality()
    if source:
        found = _of_source(found, source)
    return print_json(found) if as_json else _print_quality(found, source)


@app.command()
def override(
    context: Context,
    source: Annotated[str | None, Argument(help="Without it, list the overrides in force.")] = None,
    key: Annotated[str | None, Argument(help="The record's key in that source.")] = None,
    field: Annotated[str | None, Argument(help="Such as email or organization_id.")] = None,
    value: Annotated[str | None, Argument(help='The right value, or "" for none.')] = None,
    withdraw: Annotated[bool, Option("--withdraw", help="End the override of that field instead.")] = False,
    note: Note = None,
    by: By = None,
    folder: Folder = None,
) -> None:
    """Correct one field of one record for as long as its source sends the wrong value.

    Example: vivo-ingest override staff 1042 email m.quaye@example.edu
    """
    from ingest.quality import overrides

    site = workspace(context, folder, by)
    if source is None:
        rows = overrides.in_force(site.folders.database)
        return (
            print_table(rows, ["source", "key", "field", "wrong", "value", "who"]) if rows else print("No overrides.")
        )
    if key is None or field is None or (value is None) != withdraw:
        raise UsageError("Give SOURCE KEY FIELD VALUE, or SOURCE KEY FIELD --withdraw.")
    if value is None:
        overrides.withdraw(site.folders.database, source, key, field)
        return print("From the next night on, the source's own value counts.")
    wrong = site.override(source, key, field, value, note=note)["wrong"]
    return print(cell(f'From the next night on, {field} is "{value}" for as long as {source} sends "{wrong}".'))


def _of_source(found: Row, source: str) -> Row:
    if source not in (names := [row["source"] for row in found["audit"]]):
        raise UsageError(f'The last night had no source "{source}". {suggestion(source, names)}')
    listings = ("sources", "fields", "audit", "findings", "records", "overrides")
    own = {name: [row for row in found[name] if row["source"] == source] for name in listings}
    return found | own | {"feedback": {name: path for name, path in found["feedback"].items() if name == source}}


def _section(title: str, rows: list[Row], *columns: str) -> None:
    if rows:
        print(f"\n{title}")
        print_table([{name: _shown(row[name]) for name in columns} for row in rows])


def _shown(value: object) -> object:
    return f"{value:.1%}" if isinstance(value, float) else value


def _short(text: str | None) -> str:
    return text[:WIDTH] + "…" if text and len(text) > WIDTH else text or ""


def _print_quality(found: Row, source: str | None) -> None:
    from ingest.quality.figures import METRICS, trends

    def latest(name: str) -> list[Row]:
        return [row for row in found[name] if row["night"] == found["night"]]

    scores = ", ".join(f"{row['score']:.1%} at {row['stage']}" for row in latest("runs"))
    print(f"Night {found['night']} scores {scores or 'nothing, having no records'}.")
    for alert in found["alerts"]:
        print(f"Attention: {cell(alert)}")
    history = {stage: trends(found["sources"], stage) for stage in ("extraction", "load")}
    sources = [
        row | {"trend": " ".join(f"{100 * score:.1f}" for score in history[row["stage"]][row["source"]][-7:])}
        for row in latest("sources")
    ]
    _section("Sources", sources, "source", "stage", *METRICS, "score", "trend")
    _section("Fields", latest("fields") if source else [], "field", "stage", *METRICS)
    _section(
        "Audit", found["audit"], "source", "read", "loaded", "merged", "skipped", "discarded", "waiting", "through"
    )
    _print_findings(found["findings"])
    if source:
        _section("Records with the lowest scores", found["records"][:10], "key", "place", "score", "fields")
    else:
        _section("Units where errors gather", found["units"][:10], "name", "records", "faulty", "share")
        _section("Checks on staging", found["checks"], "name", "count", "steward", "error")
    if found["feedback"]:
        print("\nFor the owners of the sources:\n" + "\n".join(found["feedback"].values()))


def _print_findings(findings: list[Row]) -> None:
    if findings:
        print("\nFindings")
    for row in findings:
        example = row["examples"][0]
        about = " ".join(filter(None, [row["source"], row["field"]]))
        tags = ", ".join(dict.fromkeys(filter(None, [row["rule"], row["level"], row["steward"]])))
        place = ": ".join(filter(None, [example["place"], _short(example["value"])]))
        print(f"{row['count']:>8,}  {cell(about)}: {cell(row['problem'])} ({cell(tags)})")
        print(f"{'':8}  For example {cell(place)}. {cell(row['fix'])}".rstrip())


def _print_profile(found: Row) -> None:
    broken = f", and {found['broken_rows']:,} that cannot be read" if found["broken_rows"] else ""
    print(f"{counted(found['rows'], 'row')}{broken}.")
    fields = [
        field
        | {"min": _short(field["min"]), "max": _short(field["max"]), "filled": float(field["fill_rate"])}
        | {"patterns": [_short(pattern["pattern"]) for pattern in field["patterns"][:3]]}
        for field in found["fields"]
    ]
    _section("Fields", fields, "name", "filled", "distinct", "type", "min", "max", "patterns")
    remarks = [*_between_fields(found), *(f"{f['name']}: {text}" for f in found["fields"] for text in _oddities(f))]
    if remarks:
        print("\n" + "\n".join(map(cell, remarks)))
    if found["proposal"]:
        print("\n# Proposed for ingest.toml\n" + "\n".join(map(cell, found["proposal"].split("\n"))))


def _between_fields(found: Row) -> Iterator[str]:
    for key in found["keys"]:
        but = f", but for {counted(key['repeats'], 'row')}" if key["repeats"] else ""
        yield f"Key: {' + '.join(key['fields'])}{but}"
    for rule in found["dependencies"]:
        but = "".join(
            f", but for {counted(rule['broken'], 'row')} such as {row['place']}: "
            f'"{_short(row["value"])}" has "{_short(row["has"])}", elsewhere "{_short(row["usual"])}"'
            for row in rule["examples"][:1]
        )
        yield f"{rule['if']} settles {rule['then']}{but}"
    for pair in found["joint_outliers"]:
        first = pair["examples"][0]
        example = f"{first['place']}: {' and '.join(first['values'])}"
        yield f"{' with '.join(pair['fields'])}: {counted(pair['count'], 'outlier')}, such as {example}"


def _oddities(field: Row) -> Iterator[str]:
    for title, name, text in (
        ("dummy values", "dummies", "value"),
        (counted(field["outlier_count"], "outlier"), "outliers", "value"),
        ("rare patterns", "rare_patterns", "example"),
    ):
        if rows := field[name][:3]:
            yield f"{title}: " + ", ".join(f'"{_short(r[text])}" ({r["rows"]:,} from {r["place"]})' for r in rows)
    for cluster in field["variants"][:1]:
        spellings = " / ".join(map(_short, cluster["spellings"][:4]))
        yield f"{counted(cluster['clusters'], 'value')} in several spellings, such as {spellings}"
