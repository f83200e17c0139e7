"""The settings that steps in SQL go by, as tables."""

from ingest.model.shapes.inputs import COMPOSITES, inputs_of
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.site import Site
from ingest.sources.feed import absent_means, kind_of

FLAT_FORMATS = ("table", "xml", "json")  # they nest no records
CHOICES = "kind varchar, field varchar, way varchar, sources varchar[]"


@step(reads="", makes="source_settings")
def load_source_settings(db: Tables, site: Site) -> None:
    db.load(
        "source_settings",
        "source varchar, precedence integer, is_flat boolean, is_harvested boolean, absent varchar, "
        "limit_share double, limit_records bigint",
        [
            (name, n, s.format in FLAT_FORMATS, bool(s.harvest), absent_means(s), s.limit_share, s.limit_records)
            for n, (name, s) in enumerate(site.config.sources.items())
        ],
    )


@step(reads="", makes="authority")
def load_authority(db: Tables, site: Site) -> None:
    """The fields for which a source is authoritative."""
    rows = []
    for name, source in site.config.sources.items():
        inputs = inputs_of(site.shapes, site.shapes.kinds[kind_of(source)]) if source.authoritative else {}
        rows += [
            (name, part) for given in source.authoritative for part in (inputs[given].field, *COMPOSITES.get(given, ()))
        ]
    db.load("authority", "source varchar, field varchar", rows)


@step(reads="", makes="choices")
def load_choices(db: Tables, site: Site) -> None:
    """What the site wants where sources disagree on a field."""
    rows = [
        (*name.split("."), *(("trusted", way) if isinstance(way, list) else (way, [])))
        for name, way in site.config.disagree.items()
    ]
    db.load("choices", CHOICES, rows)
