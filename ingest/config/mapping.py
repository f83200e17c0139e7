"""What `[sources.NAME.mapping]` may say: where records and their fields lie in an XML or JSON file."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ingest.config.section import Section, Texts


def _dotted(table: Any) -> Any:
    """TOML reads `venue.title = "..."` as a table inside a table."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for name, value in table.items():
        flat |= {f"{name}.{key}": path for key, path in value.items()} if isinstance(value, dict) else {name: value}
    return flat


Dotted = BeforeValidator(_dotted)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and key in base else value
        for key, value in changes.items()
    }


class RecordSet(Section):
    """The records of one kind. Paths are XPath 1.0 without namespace prefixes in XML, and JMESPath in JSON."""

    kind: str | None = Field(default=None, description="What the records are. Default: the source's `kind`.")
    each: Texts = Field(
        default=[],
        description="The path to the records, such as `person`. In a list of paths, each starts where the last ends.",
    )
    where: str | None = Field(default=None, description="A condition on a record. Other records are skipped.")
    fields: Annotated[dict[str, str], Dotted] = Field(
        default={},
        description='`field = "path"` from the record; `id` is its key. An empty path leaves a preset\'s field out.',
    )
    lists: dict[str, str] = Field(
        default={},
        description='`authors = "path"` to the items of a list. The paths of `authors.*` then start at each item.',
    )
    codes: dict[str, dict[str, str]] = Field(
        default={}, description='`field = { code = "value" }`, in any letter case. The code `*` stands for all others.'
    )
    enabled: bool = Field(default=True, description="`false` leaves out these records of a preset.")


class Mapping(RecordSet):
    """One set of records, or several under `records`. A `where` at this level holds for all of them."""

    records: dict[str, RecordSet] = Field(
        default={}, description="Several sets of records in one file, each under a name."
    )
    stream: Texts = Field(
        default=[],
        description="XML: the elements to read one at a time, if paths reach outside a record of a large file.",
    )
    language: str | None = Field(
        default=None, description="RDF: the language to take where text comes in several. Default: the site's."
    )

    def over(self, preset: "Mapping") -> "Mapping":
        """The preset, with each key that this mapping gives put in its place."""
        changed = _merged(preset.model_dump(exclude_unset=True), self.model_dump(exclude_unset=True))
        return Mapping.model_validate(changed)
