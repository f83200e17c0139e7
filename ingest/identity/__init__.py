"""Settles which entity each record and mention is. authors.py then does the same for bylines."""

from collections.abc import Sequence

from ingest.findings import report
from ingest.identity.keys import hold_reassigned_records
from ingest.identity.links import link_subjects
from ingest.identity.subjects import gather_subjects
from ingest.site import Site
from ingest.tables import Tables

DOUBTFUL = "record bigint, field varchar, target bigint"


def identify(db: Tables, site: Site, rematch: bool = False, held: Sequence[str] = ()) -> None:
    """Reads `records`, `cells`, the accumulators, `ledger`, `answers` and last night's links.

    See the modules for its tables.
    """
    _follow_deletions(db)
    db.make("names", "from last_names where entity not in (select target from answers where type = 'split' and recent)")
    gather_subjects(db, site)
    # An answer for everything with an identifier is an answer for each subject that has it.
    db.make(
        "answers",
        """
        from all_answers where not retired
        union all
        select a.* replace (record::varchar as subject, 'match' as type)
        from all_answers a join subject_cells on lower(value) = subject and detail = '' where type = 'always'
            and not retired""",
    )
    link_subjects(db, site, rematch)
    db.make("referred_now", "from referred")
    db.run("create or replace view referred as from referred_now")
    db.make(
        "active_links",
        """
        select l.*, precedence from links l join subjects using (record)
        where not waiting and entity not in (select entity from gone union all select entity from suppressed)""",
    )
    _report_unresolved(db, held)
    hold_reassigned_records(db)
    _find_local_people(db)


def _find_local_people(db: Tables) -> None:
    """Makes `local_people`, whom bylines can link to, their `family_names`, and `new_names`: the new ones' words."""
    db.make(
        "local_people",
        """
        with turned_down as (
            select entity from decided where verdict = 'rejected' and unit = 'new'
            except select entity from links anti join last_links using (record, fingerprint))
        select iri as entity from rows_people
        union select entity from links where kind = 'people' and not waiting
        except select entity from gone
        except from turned_down""",
    )
    db.make(
        "family_names",
        """
        with known as (
            select iri as entity, coalesce(family_name, label) as family_name, given_name, orcid from rows_people
            union
            select entity, family_name, given_name, orcid from links join staff using (record))
        select entity, family_name, concat_ws('|', given_name, orcid) as rest
        from known semi join local_people using (entity)""",
    )
    db.make(
        "new_names",
        """
        select distinct unnest(string_split(fold(family_name), ' ')) as word
        from (from family_names except from last_family_names)""",
    )


def _follow_deletions(db: Tables) -> None:
    """Makes `gone`: entities whose type someone has removed from production."""
    db.make(
        "gone",
        """
        select kind, entity, owner, source, run from ledger anti join entities using (kind, entity)
        where field = 'exists'""",
    )


def _report_unresolved(db: Tables, held: Sequence[str]) -> None:
    """Makes `doubtful`: the unresolved references that may stand for a value that we have.

    In a list, a key that was unknown from the start stands for nothing, and must not keep the others from changing.
    The keys of a `held` source may no longer mean what they did, so all of them are in doubt, and none is reported.
    """
    db.make(
        "unresolved",
        """
        from pointers anti join referred using (record, field, n) anti join suppressed_pointers using (record, field, n)
        semi join active_links using (record)""",
    )
    if not db.has("from unresolved"):
        db.load("doubtful", DOUBTFUL)
        return
    report(
        db,
        """
        select 'unresolved' as level, source, s.kind, s.key, place, field, u.key as value,
            case when target in (select record from doubts) then 'it waits for the answer to a question'
                else 'no such ' || noun || ' is known' end as problem
        from unresolved u join subjects s using (record) join shape_kinds k on k.kind = u.kind
        where target not in (select record from links) and not list_contains($held::varchar[], source)
            and (record, field, n) not in (
                select (record, field, n) from cells semi join unresolved using (record)
                where detail in ('family_name', 'group'))""",
        held=list(held),
    )
    db.make(
        "doubtful",
        """
        select distinct record, field, target from unresolved u
        where (record, field) in (select (record, field) from unresolved join records using (record)
            join shape_fields f using (field)
                where f.kind = records.kind and not many)
            or target in (select record from last_links union all select record from doubts)
            or (record, field, target) in (select (record, field, target) from last_doubtful)
            or (record in (select record from last_records)
                and (record, field, key) not in (select (record, field, value) from last_cells
                    where value is not null))
            or record in (select record from records where list_contains($held::varchar[], source))""",
        held=list(held),
    )
