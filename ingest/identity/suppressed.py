"""Who is on the suppression list, and which records and references are about them."""

from ingest.findings import SUPPRESSION, report
from ingest.tables import Tables

SUPPRESSED = "suppression bigint, entity varchar"
SUPPRESSED_POINTERS = "record bigint, field varchar, n integer, entity varchar"

# With the keys that no longer have a record, or never got one past the rules.
SILENCED_KEYS = """
    select source, kind, key from subjects semi join silenced using (record)
    union select source, kind, key from last_links anti join subjects using (record) semi join suppressed using (entity)
    union select split_part(value, ':', 1), 'people', value[strpos(value, ':') + 1:]
        from suppressions where type = 'key'"""


def find_suppressed(db: Tables) -> None:
    """Adds to `suppressed`, and makes `suppressed_pointers` and `silenced`, the records that say nothing for it.

    A key that is in question names nobody yet, so it suppresses nobody until the question is answered.
    """
    if not db.has("from suppressions"):
        return
    db.make(
        "suppressed",
        """
        with keys as (from links union all by name from last_links anti join links using (record)),
        marks as (
            select entity, 'key' as type, source || ':' || key as value from keys where kind = 'people' and not waiting
            union all select entity, 'orcid', orcid from links join staff using (record) where not waiting
            union all select iri, 'orcid', orcid from rows_people)
        select id as suppression, entity from suppressions join marks using (type, value)
        union select id, value from suppressions where type = 'iri'
        union from suppressed""",
    )
    db.make(
        "silenced",
        """
        select record from links semi join suppressed using (entity)
        union
        select record from subjects join staff using (record)
        join suppressions on value in (source || ':' || key, orcid)
        where record not in (select record from doubts where type = 'reused')""",
    )
    db.run("delete from doubts where record in (from silenced)")
    _silence_their_parts(db)


def _silence_their_parts(db: Tables) -> None:
    """A record that cannot do without the person, such as a position, is theirs, unless it is someone else's too."""
    db.make(
        "suppressed_pointers",
        f"""
        with targets as (
            select record_id(source, kind, key) as target from ({SILENCED_KEYS}) union from silenced),
        known as (from links union all by name from last_links anti join links using (record))
        select p.record, field, n, coalesce(entity, p.key) as entity
        from pointers p left join known on known.record = target
        where p.kind = 'people' and (target in (from targets) or p.key in (select entity from suppressed))
            and (not coalesce(waiting, false) or entity in (select entity from suppressed))""",
    )
    db.run("""
        insert into silenced
        select distinct record
        from suppressed_pointers join subjects using (record) join shape_fields using (kind, field)
        where required and record not in (
            select record from pointers anti join suppressed_pointers using (record, field, n)
            where kind = 'people')""")
    # The key of an entry in a person's own record, as at ORCID, begins with theirs. A work that VIVO has stays.
    db.run(f"""
        insert into silenced
        select record from records
        where (source, split_part(key, '/', 1)) in (select (source, key) from ({SILENCED_KEYS}) where kind = 'people')
            and contains(key, '/')
            and record not in (
                from silenced union all select record from last_links semi join anchored using (entity))""")


def withhold_findings(db: Tables) -> list[str]:
    """Leaves nothing in `findings` of the silenced records but that they were skipped. Returns the values taken out."""
    if not db.has("from suppressions"):
        return []
    db.make("silenced_keys", SILENCED_KEYS)
    theirs = """((source, kind, key) in (select (source, kind, key) from silenced_keys) or (contains(key, '/')
        and (source, 'people', split_part(key, '/', 1)) in (select (source, kind, key) from silenced_keys)))"""
    values = db.column(f"select distinct value from findings where {theirs} and value is not null")
    db.make(
        "skipped",
        f"""
        select source, kind, key, place, records from findings  -- rows that never became records
        where {theirs} and records > 0 and (field is null or rule is not null)
        union all
        select source, kind, key, place, inputs from subjects semi join silenced using (record) where not weak""",
    )
    db.run(f"""
        delete from findings where {theirs} or (key is null and exists (  -- an iD that a harvest could not fetch
            from (select orcid from names union select value from suppressions where type = 'orcid')
            where contains(upper(findings.value), right(orcid, 19))))""")
    report(db, f"select *, 'skipped' as level, '{SUPPRESSION}' as problem from skipped")
    return values
