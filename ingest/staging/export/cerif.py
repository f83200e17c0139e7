"""Writes entities as OpenAIRE CERIF XML 1.2, in the OAI-PMH list in which that profile travels."""

import datetime
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from lxml import etree

from ingest.config.credentials import host_of
from ingest.model.shapes.compile import load_shapes
from ingest.pipeline.tables import Row, Tables
from ingest.rdf.whole_rows import whole_rows
from ingest.sources.formats.xml_input import Element
from ingest.staging.export import cerif_entities as entities
from ingest.staging.export.cerif_values import as_uri, entity_id

OAI = "http://www.openarchives.org/OAI/2.0/"
SETS = {"Funding": "funding"}  # the one set whose name is not a plural
LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MULTILINGUAL = ("Title", "Name", "NameAbbreviation", "Abstract", "Description", "Keyword")
# The kinds that records link to, with their elements. Of two kinds, the later is written first and keeps the id.
TARGETS = {"grants": "Funding", "people": "Person", "organizations": "OrgUnit"}
AGENTS = {"Person", "OrgUnit"}
TO_ANY_AGENT = ("Author", "Editor", "Creator", "Publisher", "Funder", "Holder")


def write_cerif(db: Tables, out: Path, language: str) -> None:
    """Reads the tables `rows_KIND`. The profile has no place for awards, education, memberships or teaching."""
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    targets = {
        entity_id(iri): name for kind, name in TARGETS.items() for iri in db.column(f"select iri from rows_{kind}")
    }
    records = (_record(_finished(entity, targets, language), now) for entity in _entities(db))
    first = next(records, None)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Given a name, lxml would take it for a URI, and write a file with % in its name under another.
    with out.open("wb") as target, etree.xmlfile(target, encoding="utf-8") as file:
        file.write_declaration()
        with file.element(f"{{{OAI}}}OAI-PMH", nsmap={None: OAI}):
            file.write(_oai("responseDate", now))
            file.write(_oai("request", quote(out.name), verb="ListRecords", metadataPrefix="oai_cerif_openaire_v1_2"))
            if first is None:  # the protocol has no empty list
                file.write(_oai("error", code="noRecordsMatch"))
                return
            with file.element(f"{{{OAI}}}ListRecords"):
                for record in chain([first], records):
                    file.write(record, pretty_print=True)


def _entities(db: Tables) -> Iterator[Element]:
    """An entity may be of two kinds, such as a grant that is also a project. But no two records may share an id."""
    written = set()
    for query, element_of in _queries():
        for row in db.stream(query):
            entity = element_of(row)
            if row["iri"] in written:
                entity.set("id", entity_id(f"{row['iri']}#{etree.QName(entity).localname}"))
            written.add(row["iri"])
            yield entity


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


def _finished(entity: Element, targets: dict[str, str], language: str) -> Element:
    for element in entity.iter(*map(_tag, MULTILINGUAL)):
        element.set(LANG, language)
    for link in list(entity.iterdescendants(*map(_tag, TARGETS.values()))):
        if (key := link.get("id")) and targets.get(key) != etree.QName(link).localname:
            _mend(link, targets.get(key))
    return entity


def _mend(link: Element, actual: str | None) -> None:
    """Every id must be that of a record. But in VIVO a funder may be a person, and a link may lead nowhere."""
    role = link.getparent()
    assert role is not None
    if len(link):  # it has a name to stand by
        del link.attrib["id"]
    elif actual in AGENTS and etree.QName(role).localname in TO_ANY_AGENT:
        link.tag = _tag(actual)
    else:
        while not len(link) and (parent := link.getparent()) is not None:
            parent.remove(link)
            link = parent


def _tag(name: str) -> str:
    return f"{{{entities.NAMESPACE}}}{name}"


def _record(entity: Element, now: str) -> Element:
    name, iri = etree.QName(entity).localname, entity.get("id", "")
    record, header, metadata = _oai("record"), _oai("header"), _oai("metadata")
    header.append(_oai("identifier", as_uri(f"oai:{host_of(iri) or 'vivo'}:{iri}")))
    header.append(_oai("datestamp", now))
    header.append(_oai("setSpec", "openaire_cris_" + SETS.get(name, f"{name.lower()}s")))
    metadata.append(entity)
    record.extend([header, metadata])
    return record


def _oai(name: str, text: str | None = None, **attributes: str) -> Element:
    element = etree.Element(f"{{{OAI}}}{name}", attributes, nsmap={None: OAI})  # type: ignore[dict-item]
    element.text = text
    return element
