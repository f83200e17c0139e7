"""New IRIs."""

from ingest.model.shapes.model import Kind
from ingest.pipeline.tables import Tables, quoted
from ingest.site import Site


def new_iri(db: Tables, site: Site, kind: Kind, source: str | None) -> str:
    """SQL for the IRI of a record of one source, or of a mention: a keyed hash, which reveals no staff number.

    A key that has passed to someone else, or been split off, gets another IRI each time.
    """
    db.run("set variable iri_key = $value", value=site.iri_key)
    again = """(
        (select count(*) from (select record as freed from released) where freed = record)
        + (select count(*) from all_answers
            where (type, answer) in (('reused', 'new'), ('split', 'different')) and subject = record::varchar))"""
    settings = site.config.sources.get(source or "")
    if settings and settings.iri:
        start = quoted(site.config.namespace + settings.iri.removesuffix("{key}"))
        return f"{start} || url_encode(key) || coalesce('-' || (nullif({again}, 0) + 1), '')"
    word = "".join(filter(str.isalpha, kind.noun.split()[0].lower()))
    start = quoted(f"{site.config.namespace}{word}-")
    key = "source || '|' || key" if source else "record"
    return f"{start} || left(sha256(concat_ws('|', getvariable('iri_key'), kind, {key}, {again})), 16)"
