"""Reads CERIF XML: the OpenAIRE profile, bare or inside OAI-PMH, and CERIF 1.5 or 1.6 with its KDSF profile."""

from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats import cerif_relational
from ingest.sources.formats.cerif_openaire import ENTITIES, deletions, entity_items
from ingest.sources.formats.xml_input import Element, local_name, root_of, text_of
from ingest.sources.formats.xml_trees import outermost, text_in
from ingest.sources.record import Item, Rejected


def read(path: Path) -> Iterator[Item]:
    root = root_of(path)
    if local_name(root) == "OAI-PMH":
        yield from _harvested(path)
    elif any("openaire.eu/cerif-profile/" in element.tag for element in [root, *root]):
        for number, entity in enumerate(outermost(path, ENTITIES), 1):
            yield from entity_items(entity, f"record {number}")
    elif local_name(root) in ("CERIF", "kdsf", "kdsf-basis"):
        yield from cerif_relational.read(path)
    else:
        raise InputError(f"{path} is not CERIF XML: its root element is <{local_name(root)}>.")


def _harvested(path: Path) -> Iterator[Item]:
    number = 0
    for element in outermost(
        path, ["record", "error", "Identify", "ListIdentifiers", "ListSets", "ListMetadataFormats"]
    ):
        if element.tag == "record":
            number += 1
            yield from _record(path, element, f"record {number}")
        elif element.tag != "error":
            raise InputError(f"{path} is an OAI-PMH reply to {element.tag}, which holds no records.")
        elif element.get("code") != "noRecordsMatch":
            raise InputError(f"{path} is an OAI-PMH error reply: {element.get('code')}: {text_of(element)}")


def _record(path: Path, record: Element, place: str) -> Iterator[Item]:
    identifier = text_in(record, "header/identifier") or ""
    if record.find("header[@status='deleted']") is not None:
        return deletions(identifier, text_in(record, "header/setSpec") or "", place)
    entity = record.find("metadata/*")
    if entity is None:
        return iter([Rejected(place, "the record has no metadata")])
    if entity.tag not in ENTITIES:
        raise InputError(f"{path} holds <{entity.tag}> records, not OpenAIRE CERIF. Harvest it as oai_cerif_openaire.")
    return entity_items(entity, place, identifier)
