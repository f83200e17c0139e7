"""`init`: an empty workspace."""

from pathlib import Path

from ingest.errors import UsageError

TEMPLATE = """\
# VIVO's Vitro.defaultNamespace. New IRIs are made in it.
namespace = "https://vivo.example.edu/individual/"
# The tag on names and titles. Text in other languages is left alone.
language = "en-US"

[production]
# A local store to try things out on. `seed` fills it from an RDF file, such as a dump of your VIVO.
kind = "embedded"
# seed = "content.nq"

# A live VIVO. The account comes from the environment: VIVO_EMAIL and VIVO_PASSWORD.
# kind = "vivo"
# url = "https://vivo.example.edu/vivo"

# Or only its nightly backup. `apply` then writes files for VIVO's admin page.
# kind = "dump"
# path = "/backups/vivo/content.nq.gz"

# Sources that come first outrank later ones. A table whose headers are the field names needs no more than this:
#
# [sources.units]
# kind = "organizations"  # id, name, type, parent_id, ror
# path = "units.csv"
#
# [sources.staff]
# kind = "people"  # id, given_name, middle_name, family_name, email, phone, title, orcid
# path = "staff.csv"
#
# Other tables say which columns to read:
#
# [sources.jobs]
# kind = "positions"
# path = "hr/jobs.xlsx"
# key = ["Staff no", "Unit", "From"]  # the rows have no id
# columns = { person_id = "Staff no", organization_id = "Unit", title = "Job", start = "From", end = "To" }
# absent = "end"  # a job that leaves the file has ended
#
# [sources.pubmed]
# format = "pubmed"
# path = "pubmed/*.xml.gz"
"""


def start_workspace(folder: Path, table: Path | None = None) -> Path:
    """With a table, adds a draft of its source, also to a workspace that exists."""
    config, draft = folder / "ingest.toml", ""
    present = config.read_text(encoding="utf-8-sig") if config.exists() else None
    if table:
        from ingest.drafting import draft_source

        draft = "\n" + draft_source(table, folder)
    if present is not None and (not draft or draft.splitlines()[2] in present.splitlines()):
        raise UsageError(f"{config} {'has that source' if draft else 'exists'} already, and was left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    with config.open("a", encoding="utf-8") as file:
        file.write((TEMPLATE if present is None else "") + draft)
    return config
