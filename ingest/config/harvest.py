"""What `[sources.NAME.harvest]` may say: what to fetch from a service, and how."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ingest.config.credentials import is_exposed
from ingest.config.section import Section, Texts

VARIABLE = r"^[A-Z_][A-Z0-9_]*$"
PAGING_KEYS = ("paging", "items", "total", "total_header", "next", "page_parameter", "size_parameter", "first")
ServiceName = Literal[
    "pubmed", "crossref", "openalex", "orcid", "datacite", "oai-pmh", "nih-reporter", "nsf-awards", "http"
]


class Harvest(Section):
    """Fetches a source from a service instead of reading files."""

    service: ServiceName | None = Field(
        None, description="Default: the one named like the source's `format`, or else `http`, which fetches `url`."
    )
    url: str | None = Field(
        None,
        pattern=r"^https?://[^\s/@]+(/\S*)?$",
        description="Replaces the service's own base address. `oai-pmh` and `http` need it. No password belongs in it.",
    )
    institution: Texts = Field([], description="Its ROR id; for PubMed and NIH its names; for NSF its UEI or name.")
    query: str | None = Field(
        None, description="A search or filter in the service's own syntax. It narrows `institution`."
    )
    parameters: dict[str, str | Texts] = Field({}, description="Further parameters of the search; for NIH, criteria.")
    ids: Texts = Field([], description="Identifiers to fetch as well, such as DOIs, PMIDs or ORCID iDs.")
    ids_from: str | None = Field(
        None, pattern=r"^[A-Za-z][\w-]*\.\w+$", description="`SOURCE.field` or `ACCUMULATOR.field`: more identifiers."
    )
    sets: Texts = Field([], description="`oai-pmh`: the sets to fetch. Default: the whole repository.")
    metadata_prefix: str = Field("oai_dc", description="`oai-pmh`: the form of the records.")
    paid_plan: bool = Field(False, description="`openalex`: the key may ask for recent changes only.")
    full_every: int = Field(7, ge=1, description="Days between full harvests, which also find what was deleted.")
    unlisted: Literal["keep", "retract"] = Field(
        "keep", description="What becomes of a record that still exists, but that a full harvest no longer lists."
    )
    may_lack: int = Field(
        0, ge=0, description="How many records a listing may lack, if the service's count is inexact."
    )

    email: str | None = Field(None, pattern=r"^[!-~]+@[!-~]+$", description="A contact, sent with each request.")
    token_env: str | None = Field(None, pattern=VARIABLE, description="The environment variable with the key or token.")
    token_header: str | None = Field(
        None,
        pattern=r"^[A-Za-z0-9_-]+$",
        description="The header that takes the bare token. Default: it is a bearer token.",
    )
    user_env: str | None = Field(
        None, pattern=VARIABLE, description="The variable with the user, for Basic authentication."
    )
    password_env: str | None = Field(None, pattern=VARIABLE, description="The variable with that user's password.")
    ca_file: str | None = Field(None, description="Your own certificate authority, as a PEM file.")
    allow_plain_http: bool = Field(False, description="Send a secret to another host without TLS.")

    rate: float | None = Field(None, gt=0, description="Requests a second. Default: what the service asks for.")
    timeout: float = Field(120, gt=0, description="Seconds to wait for a whole reply.")
    retries: int = Field(4, ge=0, le=10, description="How often a failed request is repeated.")
    max_wait: float = Field(300, ge=0, description="The longest wait before a repeat, in seconds. A longer one fails.")
    page_size: int | None = Field(None, ge=1, description="Records in a reply. Default: suits the service.")

    paging: Literal["none", "link", "page", "offset"] = Field("none", description="`http`: how to reach the next page.")
    items: str | None = Field(None, description="`http`: the path to a page's records, in XPath or JMESPath.")
    total: str | None = Field(None, description="`http`: the path to the count of all records.")
    total_header: str | None = Field(None, description="`http`: the header with that count, such as `X-Total-Count`.")
    next: str | None = Field(None, description="`http`: the path to the next page's link. Default: the `Link` header.")
    page_parameter: str | None = Field(None, description="`http`: names the page or offset. Default: `page`, `offset`.")
    size_parameter: str = Field("size", description="`http`: the parameter that takes `page_size`.")
    first: int | None = Field(None, ge=0, description="`http`: the first page or offset. Default: page 1, offset 0.")

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if bool(self.user_env) != bool(self.password_env):
            raise ValueError("Basic authentication needs both user_env and password_env")
        if self.paging != "none" and not self.items:
            raise ValueError("paging needs items, the path to a page's records")
        if self.may_lack and self.unlisted == "retract":
            raise ValueError('unlisted = "retract" needs listings that are proven complete: remove may_lack')
        if is_exposed(self.url or "") and (self.token_env or self.password_env) and not self.allow_plain_http:
            raise ValueError("url would carry a secret without TLS: use https, or set allow_plain_http = true")
        return self
