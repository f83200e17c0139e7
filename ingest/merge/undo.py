"""Proposes the exact reverse of an applied run, except where that would take a later edit with it."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.state.runs import Run
from ingest.state.tables import EDITS, NIGHT_TABLES, TRIPLES
from ingest.terms import CONFIRMED, ORCID_ID, TYPE

MADE = {
    "undo_edits": EDITS,
    "undo_triples": TRIPLES,
    "undo_needs": NIGHT_TABLES["needs"],
    "set_aside_by_undo": "proposal bigint",
    "runs_being_undone": "run integer",
}


@step(
    reads="""
        runs_to_undo reviewed_journal verdicts planned_edits suppressed removed_nodes triples_at_hand facts_at_hand
        nodes_at_hand shape_fields shape_individuals""",
    makes=MADE,
    only_if="runs_to_undo",
)
def reverse_runs(db: Tables, runs: list[Run]) -> None:
    """Other proposals on the same entities are set aside, and so are those that point at what an undo removes."""
    for table, columns in MADE.items():
        db.load(table, columns)
    numbers = db.column("from runs_to_undo")
    for run in (run for run in runs if run.number in numbers):
        _reverse(db, run)
        _drop_overtaken(db)
        while _keep_nodes_in_use(db) + _drop_dangling(db):
            pass
        db.run(f"""
            insert into set_aside_by_undo
            with removed as (select entity from undoing where scope = 'new' and undoes)
            select distinct proposal from (from planned_edits union all by name from undo_edits)
            where scope <> 'suppress'
                and (entity in (select entity from undoing) or root in (from removed) or new in (from removed));

            insert into undo_edits by name from undoing;

            insert into undo_triples
            select proposal, s, p, o, adds, (s, p, o) in (select (s, p, o) from triples_at_hand)
            from reversed semi join undoing using (proposal);

            insert into undo_needs
            from reversed_needs semi join undoing using (proposal) where needed in (select proposal from undoing);

            insert into runs_being_undone select {run.number} where exists (from undoing)""")


def _reverse(db: Tables, run: Run) -> None:
    """Makes `undoing`, the run's edits under new ids, with their `reversed` triples and `reversed_needs`."""
    db.make(
        "undoing",
        f"""
        from (
            select * exclude (change) replace (
                digest(concat('undo', $asked, proposal)) as proposal, proposal as plain,
                not undoes as undoes, false as asks, false as fill_only, 'undone' as rule)
            from {run.table("edits")} where scope <> 'suppress' and change in (
                select change from reviewed_journal where run = {run.number} and status in ('written', 'exported')))
        where proposal not in (select proposal from verdicts where verdict = 'rejected')""",
        asked=run.undo_asked,
    )
    db.make(
        "reversed",
        f"""
        select distinct u.proposal, s, p, o, not adds as adds
        from {run.table("proposal_triples")} t join undoing u on plain = t.proposal""",
    )
    db.make(
        "reversed_needs",
        f"""
        with ids as (select distinct proposal, plain from undoing)
        select b.proposal, a.proposal as needed
        from {run.table("needs")} n join ids a on a.plain = n.proposal join ids b on b.plain = n.needed""",
    )


def _drop_overtaken(db: Tables) -> None:
    """A proposal can be reversed only while production holds just what it left there."""
    db.run("""
        with now as (
            select kind, entity, field, list(distinct value) as ps from facts_at_hand
            semi join undoing using (kind, entity)
            where not other_language and value is not null group by all),
        left_there as (
            select proposal, many, coalesce(ps, []) as ps,
                if(undoes, [v for v in [new] if v is not null], old) as came,
                if(undoes, old, [new]) as went
            from undoing join shape_fields using (kind, field) left join now using (kind, entity, field))
        delete from undoing where proposal in (
            select proposal from left_there
            where not list_has_all(ps, came) or if(many, list_has_any(ps, went), len(ps) > len(came)))""")
    db.run("""
        with withheld as (select entity from suppressed union all select node from removed_nodes)
        delete from undoing
        where proposal in (select proposal from reversed where s in (from withheld) or o in (from withheld))""")
    # An ORCID iD that its holder has confirmed since is theirs.
    db.run(f"""
        delete from undoing where proposal in (
            select proposal from reversed where not adds and p = '{ORCID_ID}' and (o, s) in (
                select (s, o) from triples_at_hand anti join reversed using (s, p, o) where p = '{CONFIRMED}'))""")
    # Production may spell a term otherwise than we sent it, as xsd:integer for xsd:int.
    db.run("""
        update reversed set o = term from undoing u join facts_at_hand f using (kind, entity, field)
        where u.proposal = reversed.proposal and not adds and is_literal(o)
            and node = s and lexical(term) = lexical(o) and not other_language""")


def _keep_nodes_in_use(db: Tables) -> int:
    """A node that the run made stays if something has been hung on it since."""
    db.make(
        "in_use",
        f"""
        with going as (from reversed semi join undoing using (proposal) where not adds),
        made as (
            select s as node from going where p = '{TYPE}'
            except
            select entity from undoing
            where scope <> 'new' and entity not in (select entity from undoing where scope = 'new')),
        staying as (
            from (from triples_at_hand where s in (from made) union from triples_at_hand where o in (from made))
            anti join going using (s, p, o))
        select node from made where node in (select unnest([s, o]) from staying)""",
    )
    frames: int = db.value(f"""
        delete from reversed where not adds and exists (
            from nodes_at_hand semi join in_use using (node) where depth > 0
                and ((s = node and (p = '{TYPE}' or o = parent)) or (s = parent and o = node)))""")
    entities: int = db.value(
        "delete from undoing where scope = 'new' and (entity in (from in_use) or root in (from in_use))"
    )
    return frames + entities


def _drop_dangling(db: Tables) -> int:
    """Nothing is put back on, or linked to, a node that is gone for good."""
    dropped: int = db.value(f"""
        with back as (from reversed semi join undoing using (proposal) where adds),
        alive as (
            select s from triples_at_hand where p = '{TYPE}'
            union all select s from back where p = '{TYPE}'
            union all select term from shape_individuals)
        delete from undoing where proposal in (select proposal from back where s not in (from alive))""")
    return dropped
