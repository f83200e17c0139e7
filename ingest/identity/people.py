"""What is special about people: keys that pass to someone else, and ORCID iDs claimed twice."""

from ingest.findings import report
from ingest.identity.suppressed import find_suppressed
from ingest.tables import Tables

# Every name that a person has had.
# Identifiers are remembered only for the suppressed, who have no profile to hold them.
NAMES = "entity varchar, given_name varchar, middle_name varchar, family_name varchar, email varchar, orcid varchar"


def check_people(db: Tables) -> None:
    """Makes `staff`, a row for each person record, and brings `suppressed` and `names` up to date."""
    db.make(
        "staff",
        """
        pivot (from cells where record in (select record from records where kind = 'people'))
        on field in ('given_name', 'middle_name', 'family_name', 'email', 'orcid') using min(value) group by record""",
    )
    _question_reused_keys(db)
    find_suppressed(db)
    _question_shared_orcids(db)
    _remember_names(db)


def _question_reused_keys(db: Tables) -> None:
    """A key names someone else when the name fits none that its entity has had, or half fits under another ORCID iD."""
    db.make(
        "renamed",
        """
        select l.record, l.entity, s.* exclude (record)
        from links l join last_links old using (record, entity) join staff s using (record)
        where (l.fingerprint <> old.fingerprint or old.waiting) and entity in (from anchored) and l.how <> 'iri'
            and record::varchar not in (select subject from answers where answer = 'same' and recent)""",
    )
    if not db.has("from renamed"):
        return
    db.make(
        "reused",
        """
        with had as (
            select iri as entity, given_name, family_name, orcid from rows_people
            union all by name from names),
        compared as (
            select record, entity, bool_or(c.orcid = h.orcid) as same_orcid,
                bool_or(names_alike(c.family_name, h.family_name)
                    or names_alike(c.family_name, h.given_name)) as family_fits,
                bool_or(names_alike(c.given_name, h.given_name)
                    or names_alike(c.given_name, h.family_name)) as given_fits
            from renamed c join had h using (entity)
            where c.family_name is not null and h.family_name is not null group by all)
        select record, entity from compared
        where if(
            same_orcid is null,
            not (family_fits or given_fits),
            not (same_orcid or (family_fits and given_fits)))""",
    )
    db.run("insert into doubts select record, 'reused', entity, null, null from reused")
    db.run("update links set waiting = true where record in (select record from reused)")


def _question_shared_orcids(db: Tables) -> None:
    """The iD stays with the profile that has it, or else goes to the first record that gives it."""
    db.make(
        "second_claims",
        """
        with claimed as (
            select record, entity, orcid, precedence, subjects.key
            from links join staff using (record) join subjects using (record)
            where orcid is not null and not waiting and record not in (from silenced)),
        held as (select iri as entity, orcid, -1 as precedence, iri as key from rows_people where orcid is not null),
        holders as (
            select orcid, arg_min(entity, (precedence, key)) as holder
            from (from claimed union all by name from held) group by orcid)
        select record, entity, holder, (record::varchar, holder) in (select (id, match) from forbidden) as settled
        from claimed join holders using (orcid) anti join held using (entity, orcid) where entity <> holder""",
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


def _remember_names(db: Tables) -> None:
    db.make(
        "names",
        """
        with seen as (
            select entity, given_name, middle_name, family_name, email, orcid from links join staff using (record)
            where not waiting and entity in (from anchored union all select entity from suppressed)
            union all select iri, given_name, middle_name, family_name, email, orcid from rows_people
            union all from names),
        marks as (
            select entity, max(email) as email, max(orcid) as orcid from seen semi join suppressed using (entity)
            group by entity)
        select distinct entity, given_name, middle_name, family_name, marks.email, marks.orcid
        from seen left join marks using (entity) where family_name is not null""",
    )
