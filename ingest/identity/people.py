"""What is special about people: suppression, keys that pass to someone else, and ORCID iDs claimed twice."""

from ingest.findings import report
from ingest.tables import Tables

NAMES = "entity varchar, given_name varchar, middle_name varchar, family_name varchar"
SUPPRESSED = "suppression bigint, entity varchar"


def check_people(db: Tables) -> None:
    db.make(
        "staff",
        """
        select record, min(value) filter (field = 'given_name') as given_name,
            min(value) filter (field = 'middle_name') as middle_name,
            min(value) filter (field = 'family_name') as family_name, min(value) filter (field = 'orcid') as orcid
        from cells where record in (select record from records where kind = 'people') group by record""",
    )
    _question_reused_keys(db)
    _find_suppressed(db)
    _question_shared_orcids(db)
    # Former names stay available for matching.
    db.make(
        "names",
        """
        select entity, given_name, middle_name, family_name from links join staff using (record)
        where not waiting and family_name is not null and entity in (from anchored union all select entity
            from suppressed)
        union
        select iri, given_name, middle_name, family_name from rows_people where family_name is not null
        union
        from names""",
    )


def _question_reused_keys(db: Tables) -> None:
    """A key names a clearly different person when neither name fits any that its entity has had, nor does an ORCID
    iD."""
    db.make(
        "renamed",
        """
        select l.record, l.entity, s.* exclude (record) from links l join last_links old using (record, entity)
        join staff s using (record)
        where (l.fingerprint <> old.fingerprint or old.waiting) and l.how <> 'verdict' and entity in (from anchored)""",
    )
    if not db.has("from renamed"):
        return
    db.make(
        "reused",
        """
        with had as (
            select iri as entity, given_name, family_name, orcid from rows_people
            union all by name
            from names)
        select record, entity from renamed c join had h using (entity)
        where c.family_name is not null and h.family_name is not null group by all
        having not bool_or(coalesce(c.orcid = h.orcid, false) or names_alike(c.family_name, h.family_name)
            or (names_alike(c.given_name, h.given_name) and not coalesce(c.orcid <> h.orcid, false))
            or (names_alike(c.given_name, h.family_name) and names_alike(c.family_name, h.given_name)))""",
    )
    db.run("insert into doubts select record, 'reused', entity, null, null from reused")
    db.run("update links set waiting = true where record in (select record from reused)")


def _find_suppressed(db: Tables) -> None:
    db.make(
        "suppressed",
        """
        with marks as (
            select entity, 'key' as type, source || ':' || key as value
            from (from links union all by name from last_links anti join links using (record)) where kind = 'people'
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
        join suppressions on value in (source || ':' || key, orcid)""",
    )
    db.run("delete from doubts where record in (from silenced)")
    report(
        db,
        """
        select 'skipped' as level, source, kind, key, place, inputs as records, 'the person is suppressed' as problem
        from subjects semi join silenced using (record)""",
    )


def _question_shared_orcids(db: Tables) -> None:
    """The iD stays with the profile that has it, or else goes to the first record that gives it."""
    db.make(
        "second_claims",
        """
        with claimed as (
            select record, entity, orcid, precedence, subjects.key from links join staff using (record)
            join subjects using (record)
            where orcid is not null and not waiting and record not in (from silenced)),
        holders as (
            select orcid, arg_min(entity, (precedence, key)) as holder from (
                from claimed union all by name select iri as entity, orcid, -1 as precedence, iri as key
                from rows_people)
            group by orcid)
        select record, entity, holder, (record::varchar, holder) in (select (id, match) from forbidden) as settled
        from claimed join holders using (orcid)
        where entity <> holder and (entity, orcid) not in (select (iri, orcid) from rows_people
            where orcid is not null)""",
    )
    db.run("insert into withheld select record, 'orcid' from second_claims")
    db.run("insert into doubts select record, 'identifier', holder, null, null from second_claims where not settled")
    db.run("""
        delete from links
        where record in (select record from second_claims where not settled and entity not in (from anchored))""")
    report(
        db,
        """
        select 'refused' as level, source, kind, key, place, 'orcid' as field, orcid as value,
            'another person has this ORCID iD' as problem
        from second_claims join subjects using (record) join staff using (record)""",
    )
