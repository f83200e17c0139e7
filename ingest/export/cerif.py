"""Writes entities as OpenAIRE CERIF XML 1.2, in the OAI-PMH list in which that profile travels."""

import datetime
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from lxml import etree

from ingest.export import cerif_entities as entities
from ingest.rdf.whole_rows import whole_rows
from ingest.shapes.compile import load_shapes
from ingest.sources.formats.xml_input import Element
from ingest.tables import Row, Tables

OAI = "http://www.openarchives.org/OAI/2.0/"
SETS = {"Funding": "funding"}  # the one set whose name is not a plural


def write_cerif(db: Tables, out: Path) -> None:
    """Reads the tables `rows_KIND`. The profile has no place for awards, education, memberships or teaching."""
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    out.parent.mkdir(parents=True, exist_ok=True)
    with etree.xmlfile(str(out), encoding="utf-8") as file:
        file.write_declaration()
        with file.element(f"{{{OAI}}}OAI-PMH", nsmap={None: OAI}):
            file.write(_oai("responseDate", now))
            file.write(_oai("request", out.name, verb="ListRecords", metadataPrefix="oai_cerif_openaire_v1_2"))
            with file.element(f"{{{OAI}}}ListRecords"):
                for entity in _entities(db):
                    file.write(_record(entity, now), pretty_print=True)


def _entities(db: Tables) -> Iterator[Element]:
    for query, element_of in _queries():
        yield from map(element_of, db.stream(query))


def _queries() -> list[tuple[str, Callable[[Row], Element]]]:
    shapes = load_shapes()

    def whole(kind: str) -> str:
        return f"({whole_rows(shapes, shapes.kinds[kind])}) r"

    people = """
        select r.*, coalesce(posts, []) as posts from rows_people r left join (
            select person, list(struct_pack(organization, start, "end") order by organization, start, iri) as posts
            from rows_positions where organization is not null group by person) on person = r.iri
        order by r.iri"""
    works = f"""
        select r.*, j as venue_row from {whole("publications")} left join rows_journals j on j.iri = r.venue
        order by r.iri"""
    return [
        ("from rows_organizations order by iri", entities.org_unit),
        (people, entities.person),
        ("from rows_journals anti join rows_publications using (iri) order by iri", entities.journal),
        (works, entities.work),
        (f"from {whole('patents')}", entities.patent),
        (f"from {whole('grants')}", entities.funding),
        (f"from {whole('projects')}", entities.project),
    ]


def _record(entity: Element, now: str) -> Element:
    name, iri = etree.QName(entity).localname, entity.get("id", "")
    record, header, metadata = _oai("record"), _oai("header"), _oai("metadata")
    header.append(_oai("identifier", f"oai:{urlsplit(iri).netloc.partition(':')[0] or 'vivo'}:{iri}"))
    header.append(_oai("datestamp", now))
    header.append(_oai("setSpec", "openaire_cris_" + SETS.get(name, f"{name.lower()}s")))
    metadata.append(entity)
    record.extend([header, metadata])
    return record


def _oai(name: str, text: str | None = None, **attributes: str) -> Element:
    element = etree.Element(f"{{{OAI}}}{name}", attributes, nsmap={None: OAI})  # type: ignore[dict-item]
    element.text = text
    return element
