"""`init`: an empty workspace, and drafts of its sources."""

from pathlib import Path
from typing import TYPE_CHECKING

from ingest.errors import UsageError

if TYPE_CHECKING:
    from ingest.sources.drafting import Draft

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
# [sources.grants]
# kind = "grants"
# database = "postgresql://vivo:${GRANTS_PASSWORD}@db.example.edu/research"  # or "sqlite:///grants.db"
# query = "select no as id, title, sponsor, total as amount, staff_no as pi_id from awards"
#
# [sources.pubmed]
# format = "pubmed"
# path = "pubmed/*.xml.gz"
#
# [sources.openalex]  # from the service. Put in your own ROR id
# format = "openalex"
# harvest = { institution = "https://ror.org/02y3ad647", token_env = "OPENALEX_API_KEY" }
"""
LOCAL_SHAPES = """\
# Your own properties and classes. Each sh:name is a field that sources can give.
@prefix ingest: <urn:vivo-ingest:> .
@prefix local: <https://vivo.example.edu/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix vivo: <http://vivoweb.org/ontology/core#> .

# Lets people edit their own profiles. The path is selfEditing.idMatchingProperty in VIVO's runtime.properties.
# ingest:people ingest:identifiedBy "netid" ;
#     sh:property [ sh:name "netid" ; sh:path local:networkId ; ingest:value "exact" ; sh:maxCount 1 ] .

# A property with text, and a subtype.
# ingest:people sh:property [ sh:name "office" ; sh:path local:office ; sh:maxCount 1 ] .
# local:ClinicalPosition rdfs:subClassOf vivo:FacultyPosition .
"""


def start_workspace(folder: Path) -> Path:
    """Returns the new ingest.toml. Nothing is overwritten."""
    config, shapes = folder / "ingest.toml", folder / "ontology" / "local.ttl"
    if config.exists():
        raise UsageError(f"{config} exists already, and was left as it is.")
    shapes.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(TEMPLATE, encoding="utf-8")
    if not shapes.exists():
        shapes.write_text(LOCAL_SHAPES, encoding="utf-8")
    return config


def add_source(folder: Path, table: Path, kind: str | None = None, sheet: str | None = None) -> "Draft":
    """Appends a draft of the table's source, starting the workspace if need be. Returns the draft."""
    from ingest.sources.drafting import draft_source

    config, draft = folder / "ingest.toml", draft_source(table, folder, kind, sheet)
    if not config.exists():
        start_workspace(folder)
    if (heading := f"[sources.{draft.name}]") in config.read_text(encoding="utf-8-sig").splitlines():
        raise UsageError(
            f"{config} has {heading} already, and was left as it is. Rename that source, or use --kind or --sheet."
        )
    with config.open("a", encoding="utf-8") as file:
        file.write("\n" + draft.toml)
    return draft
