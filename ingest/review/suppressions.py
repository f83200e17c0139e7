"""The list of people who must not appear in VIVO."""

from collections.abc import Collection
from typing import Any

from ingest.errors import UsageError
from ingest.model.values.identifiers import orcid
from ingest.model.values.refusal import Refused
from ingest.review.session import ReviewSession
from ingest.state.database import Database, now


def suppress(database: Database, person: str, sources: Collection[str], who: str, note: str | None) -> None:
    mark = _mark(person, sources)
    with database.transaction() as connection:
        connection.execute(
            """
            insert into suppressions (type, value, who, at, note)
            select ?1, ?2, ?3, ?4, ?5
            where not exists (select * from suppressions where type = ?1 and value = ?2 and retired is null)""",
            (*mark, who, now(), note),
        )


def whom(session: ReviewSession, person: str, sources: Collection[str]) -> str | None:
    """The name of the person meant, as far as the last night knew."""
    session.night.attach(session.db, ("links", "family_names"))
    _, mark = _mark(person, sources)
    other = """
        select min(kind)
        from (select kind, entity, source || ':' || key as key from links union all by name from entities)
        where $mark in (entity, key)
        having not bool_or(kind = 'people')"""
    if kind := session.db.value(other, mark=mark):
        raise UsageError(f"{person} is one of the {kind}. Only people can be suppressed.")
    name: str | None = session.db.value(
        """
        select min(concat_ws(', ', family_name, nullif(split_part(rest, '|', 1), '')))
        from family_names left join links using (entity)
        where $mark in (entity, source || ':' || key, split_part(rest, '|', -1))""",
        mark=mark,
    )
    return name


def lift(database: Database, person: str) -> None:
    with database.transaction() as connection:
        value = _mark(person, [person.partition(":")[0]])[1]
        if not connection.execute(
            "update suppressions set retired = ? where value = ? and retired is null", (now(), value)
        ).rowcount:
            raise UsageError(f"{person} is not on the suppression list.")


def listed(database: Database) -> list[dict[str, Any]]:
    return database.rows("select type, value, who, at, note from suppressions where retired is null order by id")


def _mark(person: str, sources: Collection[str]) -> tuple[str, str]:
    person = person.strip().strip("<>")
    try:
        return "orcid", orcid(person)
    except Refused as refusal:
        if "check digit" in str(refusal):
            raise UsageError(f"{person} {refusal}.") from None
    if person.startswith(("http://", "https://")):
        return "iri", person
    source, _, key = person.partition(":")
    if key and source in sources:
        return "key", person
    raise UsageError(
        f"Name the person by IRI, by ORCID iD, or as SOURCE:KEY with one of these sources: {', '.join(sources)}."
    )
