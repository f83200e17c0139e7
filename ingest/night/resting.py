"""Decides who may rest tonight: the owners that came to nothing last night, and of whose inputs none has changed."""

from pathlib import Path

from ingest.merge.derived import BORROWING
from ingest.night.awake import start_asleep, wake, wake_all
from ingest.sql import parquet, quoted
from ingest.tables import Tables

# All that the sources say of each entity.
CLAIM_PRINTS = """
    with said as (
        select record, hash(weak, waiting, quick_hash(source || '|' || key)) as part from links
        union all select record, hash(print, quick_hash(mapped::varchar)) from records
        union all select record, quick_hash(field || '|' || value) from mention_cells
        union all select record, hash(field, n, quick_hash(entity)) from referred
        union all select record, hash(field, target) from doubtful
        union all select record, hash(field) from withheld
        union all select record, hash(field, n, quick_hash(entity)) from suppressed_pointers)
    select entity, sum(hash(record, part) >> 24)::bigint as print from said join links using (record) group by entity"""
# All that pairing a byline with its node asks about a person or an organisation.
NAME_PRINTS = """
    with said as (
        select iri as entity, concat(label, '|', given_name, '|', family_name, '|', orcid) as part from rows_people
        union all select iri, name from rows_organizations
        union all select entity, concat(given_name, '|', family_name) from names
        union all select entity, 'local' from local_people)
    select entity, sum(quick_hash(part) >> 24)::bigint as print from said group by entity"""
# A part with two owners, as after a merge, can be judged only with both at hand.
RESTLESS = """
    with owned as (
        select distinct entity, owner from ledger where entity <> owner
        union select part, owner from credits
        union select part, owner from parts)
    select owner from slots where outcome <> 'keep'
    union select owner from moves
    union select owner from edits
    union select owner from unwanted
    union select owner from gone
    union select owner from absent
    union select owner from author_links where candidates is not null
    union select owner from owned where entity in (select entity from owned group by entity having count(*) > 1)"""
FOR_TOMORROW = {"restless": RESTLESS, "claim_prints": "from claim_prints", "name_prints": "from name_prints"}
# These have no effect but through the links of records, which are made every night, or on bylines.
LOCAL_ANSWERS = ("match", "identifier", "split", "author", "always", "not-theirs")


class Resting:
    """`earlier` is where last night saved the tables `FOR_TOMORROW`. Without it, all are awake."""

    def __init__(self, db: Tables, earlier: Path | None) -> None:
        self.db, self.earlier = db, earlier

    def wake_the_disturbed(self) -> None:
        """Wakes those that last night left restless, and those that have changed in production."""
        db = self.db
        start_asleep(db)
        far_reaching = "from all_answers where recent and (retired or not list_contains($local, type))"
        if not self.earlier or db.has(far_reaching, local=LOCAL_ANSWERS):
            self.wake_all()
            return
        restless = parquet(self.earlier, "restless")
        wake(db, f"from {restless} union all from disturbed union all select owner from last_offers")

    def wake_all(self) -> None:
        wake_all(self.db)
        self.earlier = None

    def wake_the_changed(self) -> None:
        """Once records have their links, wakes all whose inputs have changed, and keeps `active_links` to the awake."""
        db = self.db
        db.make("claim_prints", CLAIM_PRINTS)
        db.make("name_prints", NAME_PRINTS)
        if self.earlier:
            db.make("renamed_agents", self._changed("name_prints"))
            if self._concerns_anyone():
                self.wake_all()
        if not self.earlier:
            wake(db, "select entity from links")
            return
        wake(db, " union all ".join([self._changed("claim_prints"), *self._with_changed_bylines()]))
        self._wake_tied()
        db.make("active_links", "from active_links where entity in (from awake)")

    def _changed(self, prints: str) -> str:
        assert self.earlier
        return f"""
            select entity from {prints} now full join {parquet(self.earlier, prints)} before using (entity)
            where now.print is distinct from before.print"""

    def _concerns_anyone(self) -> bool:
        """A suppression or a merge follows links wherever they lead. So may an answer whose person has just come."""
        return self.db.has("""
            select entity from suppressed semi join entities using (entity)
            union all select person from last_suppressed_nodes
            union all select entity from suppressed semi join renamed_agents using (entity)
            union all select entity from (from suppressed except from last_suppressed)
            union all select entity from (from last_suppressed except from suppressed)
            union all select subject from answers
                where type = 'merge' and subject in (select entity from entities)
                    and digest('merge|' || id) not in (select line from decided where verdict = 'rejected')
            union all select entity from (from local_people anti join last_family_names using (entity))
                where entity in (select target from answers where type in ('author', 'always'))""")

    def _with_changed_bylines(self) -> list[str]:
        """Queries for the owners with a byline that names a changed person, or may do so, or that has been answered."""
        db, owners = self.db, []
        citing = "select entity from links where record in (select record from cells where {})".format
        if db.has("from renamed_agents"):
            owners += [
                """
                select owner from all_entities where entity <> owner and entity in (
                    select entity from all_facts where value in (from renamed_agents))""",
                "select owner from last_author_links where person in (from renamed_agents)",
                citing(
                    "detail = 'orcid' and value in (select orcid from rows_people where iri in (from renamed_agents))"
                ),
            ]
        if db.has("from new_names"):
            families = "detail in ('family_name', 'group')"
            words = f"""
                select value, unnest(string_split(fold(value), ' ')) as word
                from (select distinct value from cells where {families})"""
            owners.append(
                citing(f"{families} and value in (select value from ({words}) semi join new_names using (word))")
            )
        if db.has("from all_answers where recent"):
            answered = "select subject from all_answers where recent"
            owners += [
                f"select entity from links where entity in ({answered})",
                f"select owner from last_author_links where byline::varchar in ({answered})",
                citing(f"detail in ('orcid', 'email') and lower(value) in ({answered})"),
            ]
        return owners

    def _wake_tied(self) -> None:
        """An award's label is made of other entities' names, so they and it are awake together."""
        db = self.db
        kinds = f"select kind from shape_fields where derive in ({', '.join(map(quoted, BORROWING))})"
        if not db.has(f"from links where kind in ({kinds})"):
            return
        db.make(
            "ties",
            f"""
            select l.entity as borrower, r.entity as lender from links l join referred r using (record)
            where l.kind in ({kinds})
            union select entity, value from all_facts
            semi join (from shape_fields where type = 'reference' and kind in ({kinds})) using (kind, field)""",
        )
        borrowers = "select borrower from ties where borrower in (from awake) or lender in (from awake)"
        wake(db, f"select unnest([borrower, lender]) from ties where borrower in ({borrowers})")
