"""What `ingest.toml` may say about data quality: rules, thresholds and alerts."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ingest.config.credentials import is_loopback
from ingest.config.harvest import VARIABLE
from ingest.config.section import Section, Texts

Check = Literal[
    "required", "type", "pattern", "range", "allowed", "unique", "reference", "sql", "columns",
    "placeholder", "markup", "number", "future", "order", "repeated", "conflict", "duplicate", "cycle",
]  # fmt: skip
Normalizer = Literal["name", "title", "phone", "country", "address", "html"]
Choice = Literal["trusted", "recent", "all", "none", "ask"]
Bound = Annotated[str, BeforeValidator(lambda value: value.isoformat() if isinstance(value, datetime.date) else value)]
Share = Annotated[float, Field(ge=0, le=1)]

# The keys that a check cannot do without; of those joined by "or", one is enough.
NEEDED = {
    "required": ["field"],
    "pattern": ["field", "pattern"],
    "range": ["field", "min or max"],
    "allowed": ["field", "values"],
    "reference": ["field", "source"],
    "sql": ["condition"],
}
OWN_KEYS = {
    "pattern": ["pattern"],
    "range": ["min", "max"],
    "allowed": ["values"],
    "columns": ["values"],
    "reference": ["source"],
    "sql": ["condition"],
    "type": ["type"],
}


class Rule(Section):
    """One check of a source's records. It replaces the default rule with the same check, for its field."""

    check: Check = Field(description="What is checked. See [Data quality](quality.md).")
    field: str | None = Field(default=None, description="The field, or `id` for the key.")
    action: Literal["ignore", "flag", "discard", "stop"] = Field(
        default="flag", description="`discard` keeps the record at its last good state, and `stop` the whole source."
    )
    name: str | None = Field(default=None, description="What reports call the rule. Default: its check.")
    steward: str | None = Field(default=None, description="Who looks after its findings. Default: the source's.")
    since: datetime.date | None = Field(default=None, description="The first day on which it is in force.")
    until: datetime.date | None = Field(default=None, description="The last day on which it is in force.")
    pattern: str | None = Field(default=None, description="`pattern`: an RE2 regular expression for the whole value.")
    min: Bound | None = Field(default=None, description="`range`: the lowest number or earliest date.")
    max: Bound | None = Field(default=None, description="`range`: the highest number or latest date.")
    values: Texts = Field(default=[], description="`allowed`: the values. `columns`: the headers.")
    source: str | None = Field(default=None, description="`reference`: this or an earlier `SOURCE`, or `SOURCE.field`.")
    condition: str | None = Field(default=None, description="`sql`: what must hold, over the record's fields.")
    type: str | None = Field(default=None, description="`type`: such as `orcid`, if not the field's own.")

    @model_validator(mode="after")
    def _keys_fit_the_check(self) -> Self:
        given = {key for key, value in self if value not in (None, [])}
        needed = NEEDED.get(self.check, ["field"] if self.type else [])
        if self.check == "columns" and self.action in ("stop", "discard"):
            needed = ["values"]
        for keys in needed:
            if not given & set(keys.split(" or ")):
                raise ValueError(f'check = "{self.check}" needs {keys}')
        if stray := given & {key for keys in OWN_KEYS.values() for key in keys} - set(OWN_KEYS.get(self.check, ())):
            raise ValueError(f'check = "{self.check}" takes no {min(stray)}')
        if self.check == "columns" and self.action == "discard":
            raise ValueError('check = "columns" concerns no single record: use action = "stop"')
        if self.since and self.until and self.since > self.until:
            raise ValueError("since is after until")
        return self

    def is_in_force(self, day: datetime.date) -> bool:
        return (self.since or day) <= day <= (self.until or day)


class Thresholds(Section):
    """A source that falls below one of these raises an alert."""

    through: Share = Field(default=0.9, description="The share of records, not counting skipped ones, that is loaded.")
    completeness: Share = Field(default=0, description="At extraction, over all fields.")
    correctness: Share = Field(default=0, description="At extraction, over all fields.")
    consistency: Share = Field(default=0, description="At load, over all fields.")
    timeliness: Share = Field(default=0, description="At load, over all fields.")
    stale_days: int | None = Field(default=None, ge=1, description="Alert once its files are unchanged for so long.")


class StagingCheck(Section):
    """A SPARQL query, run on staging after each night. Each row that it finds is a fault."""

    name: str = Field(description="What reports call it.")
    query: str = Field(description="A SELECT query, or the name of one in `sparql/`.")
    allow: int = Field(default=0, ge=0, description="More rows than this raise an alert.")
    steward: str | None = Field(default=None, description="Who looks after its findings.")


class Alerts(Section):
    """Where alerts and the digest go."""

    to: Texts = Field(default=[], description="E-mail addresses.")
    sender: str = Field(default="vivo-ingest@localhost", description="The address that they come from.")
    smtp_host: str | None = Field(default=None, description="The mail server. Needed with `to`.")
    smtp_port: int = Field(default=25, ge=1, le=65535, description="Its port.")
    starttls: bool = Field(default=False, description="Encrypt even if no password goes to another host.")
    user_env: str | None = Field(default=None, pattern=VARIABLE, description="The variable with its user.")
    password_env: str | None = Field(default=None, pattern=VARIABLE, description="The variable with the password.")
    webhook_env: str | None = Field(default=None, pattern=VARIABLE, description="The variable with a webhook's URL.")

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if bool(self.to) != bool(self.smtp_host):
            raise ValueError("e-mail needs both to and smtp_host")
        if bool(self.user_env) != bool(self.password_env):
            raise ValueError("signing in needs both user_env and password_env")
        return self

    @property
    def encrypts(self) -> bool:
        return self.starttls or bool(self.password_env and not is_loopback(self.smtp_host))
