"""Proposes the exact reverse of an applied run, except where that would take a later edit with it."""

from ingest.merge.lines import set_aside
from ingest.rdf.neighbourhood import fetch_all
from ingest.state.runs import Run
from ingest.tables import Tables, quoted
from ingest.terms import CONFIRMED, ORCID_ID, TYPE


def add_undo_lines(db: Tables, run: Run) -> None:
    """Adds to `edits`, `line_triples` and `needs`, and sets aside other lines on the same entities."""
    fetch_all(db)
    db.make(
        "undoing",
        f"""
        select * exclude (change) replace (
            digest(concat('undo', $asked, line)) as line, line as plain,
            not undoes as undoes, false as asks, false as weak)
        from {run.table("edits")} where unit <> 'suppress' and change in (
            select change from journal where run = {run.number} and status in ('written', 'exported'))""",
        asked=run.undo_asked,
    )
    db.run("delete from undoing where line in (select line from decided where verdict = 'rejected')")
    db.make(
        "reversed",
        f"""
        select distinct u.line, s, p, o, not adds as adds
        from {run.table("line_triples")} t join undoing u on plain = t.line""",
    )
    db.make(
        "undo_needs",
        f"""
        with ids as (select distinct line, plain from undoing)
        select b.line, a.line as needed
        from {run.table("needs")} n join ids a on a.plain = n.line join ids b on b.plain = n.needed""",
    )
    _drop_lines_overtaken(db)
    while _keep_nodes_in_use(db) + _drop_lines_left_dangling(db):
        pass
    set_aside(db, "select entity from undoing", "select entity from undoing where unit = 'new' and undoes")
    db.run("delete from line_triples where line in (from barred)")
    db.run("insert into edits by name from undoing")
    db.run("""
        insert into line_triples
        select line, s, p, o, adds, (s, p, o) in (select (s, p, o) from triples)
        from reversed semi join undoing using (line)""")
    db.run("""
        insert into needs select line, needed from undo_needs semi join undoing using (line)
        where needed in (select line from undoing)""")


def undo_lines(run: Run) -> str:
    """A query for tonight's lines that reverse the run."""
    return f"from lines where line = digest(concat('undo', {quoted(run.undo_asked or '')}, plain))"


def _drop_lines_overtaken(db: Tables) -> None:
    """A line can be reversed only while production holds just what the line left there."""
    db.run("""
        with now as (
            select kind, entity, field, list(distinct value) as ps from facts semi join undoing using (kind, entity)
            where not abroad and value is not null group by all),
        left_there as (
            select line, many, coalesce(ps, []) as ps,
                if(undoes, [v for v in [new] if v is not null], old) as came,
                if(undoes, old, [new]) as went
            from undoing join shape_fields using (kind, field) left join now using (kind, entity, field))
        delete from undoing where line in (
            select line from left_there
            where not list_has_all(ps, came) or if(many, list_has_any(ps, went), len(ps) > len(came)))""")
    db.run("""
        with withheld_nodes as (select entity from suppressed union all select node from doomed)
        delete from undoing where line in (
            select line from reversed
            where s in (from withheld_nodes) or o in (from withheld_nodes))""")
    # An ORCID iD that its holder has confirmed since is theirs.
    db.run(f"""
        delete from undoing where line in (
            select line from reversed where not adds and p = '{ORCID_ID}' and (o, s) in (
                select (s, o) from triples anti join reversed using (s, p, o) where p = '{CONFIRMED}'))""")
    # Production may spell a term otherwise than we sent it, as xsd:integer for xsd:int.
    db.run("""
        update reversed set o = term from undoing u join facts f using (kind, entity, field)
        where u.line = reversed.line and not adds and is_literal(o)
            and node = s and lexical(term) = lexical(o) and not abroad""")


def _keep_nodes_in_use(db: Tables) -> int:
    """A node that the run made stays if something has been hung on it since."""
    db.make(
        "in_use",
        f"""
        with going as (from reversed semi join undoing using (line) where not adds),
        made as (
            select s as node from going where p = '{TYPE}'
            except
            select entity from undoing
            where unit <> 'new' and entity not in (select entity from undoing where unit = 'new')),
        staying as (
            from (from triples where s in (from made) union from triples where o in (from made))
            anti join going using (s, p, o))
        select node from made where node in (select unnest([s, o]) from staying)""",
    )
    frames: int = db.value(f"""
        delete from reversed where not adds and exists (
            from nodes semi join in_use using (node) where depth > 0
                and ((s = node and (p = '{TYPE}' or o = parent)) or (s = parent and o = node)))""")
    entities: int = db.value(
        "delete from undoing where unit = 'new' and (entity in (from in_use) or owner in (from in_use))"
    )
    return frames + entities


def _drop_lines_left_dangling(db: Tables) -> int:
    """Nothing is put back on, or linked to, a node that is gone for good."""
    dropped: int = db.value(f"""
        with back as (from reversed semi join undoing using (line) where adds),
        alive as (
            select s from triples where p = '{TYPE}'
            union all select s from back where p = '{TYPE}'
            union all select term from shape_individuals)
        delete from undoing where line in (select line from back where s not in (from alive))""")
    return dropped
