"""What `ingest.toml` may say. The descriptions become docs/configuration.md."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from ingest.config.harvest import Harvest
from ingest.config.mapping import Dotted, Mapping
from ingest.config.quality import Alerts, Choice, Normalizer, Rule, StagingCheck, Thresholds
from ingest.config.section import Section, Texts
from ingest.config.staging import Staging
from ingest.model.values.dates import DateOrder
from ingest.pipeline.tables import MEMORY, MEMORY_FORM
from ingest.terms import EDITABLE_GRAPH

LANGUAGE = "en-US"
IRI = r'^https?://[^\s<>"{}|\\^`]+$'
ADDRESS = r"([\w.-]+|\[[0-9A-Fa-f:]+\]):([1-5]?[0-9]{1,4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])"


class Lookup(Section):
    """Replaces the codes in one field."""

    path: str | None = Field(None, description="A table of codes.")
    code: str | None = Field(None, description="Its column of codes. Default: the first.")
    value: str | None = Field(None, description="Its column of values. Default: the second.")
    values: dict[str, str] = Field({}, description="Codes and values written here. They outrank the table's.")
    otherwise: Literal["refuse", "keep", "empty"] = Field("refuse", description="What becomes of a code not listed.")


class Source(Section):
    """One feed. Sources that come first outrank later ones."""

    kind: str | None = Field(None, description="What a table's rows are, such as `people`.")
    format: str = Field("table", description="`table` (CSV, Excel, Parquet) or a format in [Sources](sources.md).")
    path: Texts = Field([], description="A file, a pattern such as `pubmed/*.xml.gz`, or a list of them.")
    query: str | None = Field(
        None, description="Instead of `path`: SQL that gives the table, on `database` or on `inputs`."
    )
    database: str | None = Field(None, description="An SQLAlchemy URL. Write a password as `${VARIABLE}`.")
    inputs: dict[str, str] = Field({}, description='`table = "file"`: the tables that `query` reads, in DuckDB\'s SQL.')
    harvest: Harvest | None = Field(None, description="Instead of `path`: a service to fetch from.")
    mapping: Mapping | None = Field(None, description="Where records and fields lie in XML or JSON.")
    files: Literal["parts", "latest", "updates"] | None = Field(
        None, description="What several files are. Default: `parts` for tables, `updates` for bibliographic formats."
    )
    absent: Literal["retract", "keep", "end"] | None = Field(
        None,
        description="What a missing record means. Default: `retract` for tables, `keep` for bibliographic formats.",
    )
    key: Texts = Field([], description="The columns that identify a row. Default: `id`.")
    columns: dict[str, str] = Field(
        {}, description='`field = "Column"`. If given, only these columns are read; otherwise headers are field names.'
    )
    compute: dict[str, str] = Field({}, description='`field = "SQL"`, an expression over the columns.')
    constants: dict[str, str] = Field({}, description='`field = "value"` for every record.')
    null: Texts = Field([], description="Cells that mean no value, such as `NULL`.")
    lookups: dict[str, Lookup] = Field({}, description="Code lookups, by field.")
    where: str | None = Field(None, description="An SQL condition over the columns. Other rows are skipped.")
    split: dict[str, str] = Field({}, description='`field = ","` where a list in a cell is not separated by `|`.')
    separator: str | None = Field(
        None, min_length=1, max_length=1, description="Between cells. Default: found in the header."
    )
    encoding: str | None = Field(None, description="Of a text file, such as `cp1250`.")
    sheet: str | None = Field(None, description="Of a workbook.")
    date_order: DateOrder | None = Field(None, description="For dates such as 01/02/2024, if no other date settles it.")
    refers: dict[str, str] = Field({}, description='`person_id = "staff"`, where several sources have that kind.')
    same_keys_as: str | None = Field(None, description="An earlier source whose keys name the same entities.")
    match: Literal["model", "identifiers"] = Field(
        "model", description="`identifiers` links by exact identifiers only."
    )
    match_on: Texts = Field([], description="Further columns that help to match people and are never published.")
    authoritative: Texts = Field([], description="Fields whose values are proposed even over an edit made in VIVO.")
    iri: str | None = Field(
        None, pattern=r"^[A-Za-z][\w.-]*\{key\}$", description="Predictable local names, such as `unit-{key}`."
    )
    renamed_from: str | None = Field(None, description="The source's former name, whose IRIs and values it takes over.")
    limit_share: float = Field(0.2, ge=0, le=1, description="The source is held if it rewrites more than this share...")
    limit_records: int = Field(10, ge=0, description="...and more than this many records.")
    steward: str | None = Field(None, description="Who looks after its quality.")
    rules: list[Rule] = Field([], description="Checks of its records. See [Data quality](quality.md).")
    normalize: Annotated[dict[str, Normalizer], Dotted] = Field({}, description='`field = "title"`: how to respell it.')
    country: str | None = Field(
        None, pattern="^[A-Z]{2}$", description="Of phone numbers that name none, such as `US`."
    )
    fill: dict[str, Literal["mean", "median", "most-frequent"]] = Field(
        {}, description='`field = "median"`: what stands in for a missing value.'
    )
    fill_with: dict[str, str] = Field({}, description='`field = "value"`: a constant that stands in for a missing one.')
    decline: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="`field = 0.5`: the rate a year at which its values go out of date. Default: 0.2."
    )
    thresholds: Thresholds = Field(Thresholds(), description="When its quality raises an alert.")


class Production(Section):
    """The store that VIVO shows."""

    kind: Literal["embedded", "dump", "vivo", "sparql"] = Field(
        "embedded", description="See [Production](production.md)."
    )
    seed: str | None = Field(None, description="`embedded`: an RDF file that fills the store when it is first made.")
    path: str | None = Field(None, description="The nightly backup. With `vivo` or `sparql`, snapshots come from it.")
    url: str | None = Field(None, pattern=IRI, description="`vivo`: its base address. `sparql`: the query endpoint.")
    update_url: str | None = Field(None, pattern=IRI, description="`sparql`: the update endpoint. Default: `url`.")
    graph: str = Field(EDITABLE_GRAPH, pattern=IRI, description="Where writes go. People can edit only the default.")
    ca_file: str | None = Field(None, description="Your own certificate authority, as a PEM file.")
    allow_plain_http: bool = Field(False, description="Send the password to another host without TLS.")
    timeout: float = Field(600, gt=0, description="Seconds to wait for a reply.")
    piece_triples: int = Field(100_000, ge=10, description="The most triples that a snapshot asks for at once.")
    batch_bytes: int = Field(1_000_000, ge=1000, description="The size of a request, as sent.")


class Spark(Section):
    """The cluster for `engine = "spark"`. See [Spark](spark.md)."""

    master: str | None = Field(
        None, pattern=f"^spark://{ADDRESS}(,{ADDRESS})*$", description="A standalone master: `spark://HOST:PORT`."
    )
    folder: str | None = Field(
        None, description="A folder that this machine and every worker have under the same path. Default: `cache/`."
    )
    timeout: float = Field(60, gt=0, description="Seconds to wait while the master gives no worker.")


class AutoApproval(Section):
    """Changes that fit every key of one such rule are approved by the night. An empty list fits all."""

    sources: Texts = Field([], description="Source names.")
    kinds: Texts = Field([], description="Kinds of entity.")
    types: list[Literal["new", "update", "leave", "remove"]] = Field([], description="Types of change.")


class Config(Section):
    """The top of the file."""

    namespace: str = Field(
        pattern=IRI[:-1] + "[/#]$", description="VIVO's default namespace, ending in `/individual/`."
    )
    language: str = Field(LANGUAGE, pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$", description="The tag on text.")
    iri_key: str | None = Field(
        None, min_length=1, description="Pins the secret behind new IRIs. Default: one in `state/`."
    )
    max_authors: int = Field(100, ge=1, description="Longer lists keep this many, and every local author.")
    suppressed_bylines: Literal["name", "remove"] = Field(
        "name", description="Whether a suppressed person stays in bylines as an unlinked name."
    )
    memory: str = Field(
        MEMORY, pattern=MEMORY_FORM, description="For a command's tables. Past it, work spills to `cache/`."
    )
    engine: Literal["duckdb", "spark"] = Field(
        "duckdb", description="Where pairs are weighed and snapshots compared. See [Spark](spark.md)."
    )
    keep_nights: int = Field(7, ge=1, description="How many nights' raw copies are kept.")
    retired: dict[str, Literal["keep", "retract"]] = Field(
        {}, description='`name = "keep"` or `"retract"` for a source that is gone.'
    )
    production: Production = Production()
    staging: Staging | None = None
    spark: Spark = Spark()
    sources: dict[Annotated[str, Field(pattern=r"^[A-Za-z][\w-]*$")], Source] = {}
    auto_approve: list[AutoApproval] = []
    disagree: Annotated[dict[str, Choice | list[str]], Dotted] = Field(
        {}, description='`KIND.field = "recent"`, or a list of sources by trust: what wins where sources disagree.'
    )
    checks: list[StagingCheck] = []
    alerts: Alerts | None = None

    @field_validator("sources")
    @classmethod
    def _read_rdf_in_own_language(cls, sources: dict[str, Source], info: ValidationInfo) -> dict[str, Source]:
        """It is set on the source, so that a change of language also outdates the source's cache."""
        for name, source in sources.items():
            mapping = source.mapping or Mapping()
            if source.format == "rdf" and not mapping.language:
                mapping = mapping.model_copy(update={"language": info.data.get("language")})
                sources[name] = source.model_copy(update={"mapping": mapping})
        return sources
