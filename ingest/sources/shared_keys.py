"""Finds the keys under which a source lists two different things."""

from ingest.pipeline.tables import Tables
from ingest.sources.feed import Feed
from ingest.sources.findings import report

MIXED = "mixed"  # the rule of their findings


def reject_mixed_records(db: Tables, feed: Feed) -> None:
    """Takes them out of `new_records` and `new_cells`, given the cells of their rows in `repeated`.

    Combined, the rows would give one person another's ORCID iD. A title, and all but a given name, may well change, so
    those count only if the rows share no identifier.
    """
    db.load(
        "telling_fields",
        "kind varchar, field varchar, tells varchar",
        [
            (kind.name, field, tells)
            for kind in feed.shapes.whole_kinds
            for tells, fields in (
                ("identifier", kind.identifiers),
                ("holder", kind.joins[:1]),
                ("title", [] if kind.joins else [kind.label_field]),
                *((name, [name]) for name in ("given_name", "middle_name", "family_name", "suffix", "email")),
            )
            for field in fields
        ],
    )
    db.make(
        "mixed",
        """
        with told as (
            select record, row, field, tells, type, value,
                -- The longest, since an initial fits any name.
                arg_max(value, (length(value), value)) over (partition by record, field, detail) as other
            from repeated join new_records using (record) join telling_fields using (kind, field)
            where not many and value is not null
                and (tells <> 'suffix' or regexp_full_match(value, '(?i)([js]r|i+|iv)\\.?'))),
        compared as (
            select record, tells, count(distinct row) > 1 as given_twice, bool_and(case tells
                when 'given_name' then names_agree(value, other)
                when 'middle_name' then names_alike(value, other)
                when 'suffix' then fold(value) = fold(other)
                when 'family_name' then names_alike(value, other)
                when 'title' then jaro_winkler_similarity(gist(value), gist(other)) >= 0.85
                else lower(value) = lower(other) end) as alike
            from told group by record, field, tells)
        select record from compared group by record
        having bool_or(not alike and tells in ('identifier', 'holder', 'given_name'))
            or (bool_or(not alike and tells in ('middle_name', 'family_name', 'suffix', 'title'))
                and not bool_or(alike and given_twice and tells in ('identifier', 'email')))""",
    )
    report(
        db,
        f"""
        select 'rejected' as level, source, kind, key, place, inputs as records, '{MIXED}' as rule,
            'rows with this key are not about the same ' || noun || ', so none of them is used' as problem
        from new_records semi join mixed using (record) join shape_kinds using (kind)""",
    )
    db.run("delete from new_cells where record in (from mixed); delete from new_records where record in (from mixed)")
    db.drop("telling_fields", "mixed")
