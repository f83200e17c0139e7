"""Finds the people whom a mention could name."""

from ingest.matching.names import BLOCKS_SQL, COMPARED_SQL, FAMILY_OUTCOMES, GIVEN_OUTCOMES, outcome_sql
from ingest.pipeline.tables import Tables

# Publishers sometimes put an iD on the wrong author. One that is twice on a paper, or whose holder's has another
# name, is weighed with the other evidence instead.
SAME_ORCID = f"""
    select mention.id, holder.id as match, 'ORCID iD' as field, 'same ORCID iD' as says
    from (from m_mentions where orcid is not null qualify count(*) over (partition by work, orcid) = 1) mention
    join (select id, orcid from m_rows) holder using (orcid) join m_rows named on named.id = holder.id
    join m_names a on a.written = mention.written join m_names b on b.written = named.written
    where {outcome_sql(FAMILY_OUTCOMES)} not in ('similar', 'differs')
        and {outcome_sql(GIVEN_OUTCOMES)} not in ('similar', 'differs')"""


# A bit for the second and third letter of each given name. Spellings of one name, even with a slip, share a bit.
LETTERS = """if(is_full, list_bit_or([
    (1::bigint << (ascii(name[2]) % 32)) | (1::bigint << (ascii(name[3] || name[2]) % 32))
    for name in first_keys || [first, middle]]), -1)"""


def find_fits(db: Tables) -> None:
    """Makes m_options(mention, fit) and m_fits(fit, person, the person's `name` that fits best, how it compares).

    A `fit` stands for all mentions with one name, so that names are compared once. A mention that shares an address or
    iD with someone whose name does not fit has a second one, of its own.
    """
    _list_known_names(db)
    keys = f"name, {LETTERS} as letters, unnest({BLOCKS_SQL}) as key"
    db.make(
        "m_fits",
        f"""with blocked as (
            select distinct a.name, b.name as known_name
            from (select {keys} from m_names semi join m_mentions using (written)) a
            join (select {keys} from m_names semi join m_known_names using (name)) b using (key)
            where a.letters & b.letters <> 0 or contains(key, '/')),
        compared as (
            select a.name as fit, b.name, {COMPARED_SQL}
            from blocked join m_names a on a.name = blocked.name join m_names b on b.name = known_name)
        select fit, person, name, family_is, given_is, middle_is
        from compared join m_known_names using (name) join (select name, written from m_names) using (name)
        where given_is <> 'differs' and family_is in ('same', 'respelled', 'part')
        qualify row_number() over (partition by fit, person order by family_is, given_is, middle_is, written) = 1""",
    )
    db.make(
        "m_options",
        """select mention, name as fit from m_mentions join m_names using (written)
        where name in (select fit from m_fits)""",
    )
    if db.has("from m_mentions where own_emails <> [] or orcid is not null"):
        _add_contact_fits(db)


def _list_known_names(db: Tables) -> None:
    """Makes m_known_names(person, name). "J Smith" is left out for John Smith, or Jane Smith would fit him."""
    db.make(
        "m_known_names",
        """select distinct person, name from m_rows join m_persons using (id) join m_names using (written)
        qualify is_full or not bool_or(is_full) over (partition by person, family, first[1])""",
    )


def _add_contact_fits(db: Tables) -> None:
    db.make(
        "m_contact_fits",
        f"""with shared as (
            select mention, written, id from (
                select mention, written, unnest(own_emails || [orcid]) as contact from m_mentions
                where own_emails <> [] or orcid is not null)
            join (select distinct id, unnest(emails || [orcid]) as contact from m_rows) using (contact)
            qualify count(distinct id) over (partition by mention) <= 3)
        select -mention as fit, person, b.name, {COMPARED_SQL}
        from shared join m_persons using (id) join m_names a using (written) join m_known_names k using (person)
        join m_names b on b.name = k.name
        where not exists (from m_fits f where f.fit = a.name and f.person = k.person)
        qualify row_number() over (partition by mention, person order by given_is, family_is, middle_is,
            b.written) = 1""",
    )
    db.run("insert into m_fits by name from m_contact_fits")
    db.run("insert into m_options select distinct -fit, fit from m_contact_fits")
