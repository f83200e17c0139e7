"""Where each line stands, given the verdicts so far, and which triples a set of lines comes to."""

from ingest.sql import repeats
from ingest.state.database import Database
from ingest.tables import Tables

# A night carries forward the verdicts that still matter, with what it knew of their lines.
DECIDED = (
    'line bigint, verdict varchar, who varchar, "at" varchar, entity varchar, owner varchar, unit varchar, '
    "lapses boolean"
)
OPEN = "status in ('pending', 'approved')"
# A rejected removal holds for as long as no source lists the entity.
SPARED = "from decided where verdict = 'rejected' and unit = 'remove' and entity in (select entity from unwanted)"


def load_verdicts(db: Tables, database: Database, after: int) -> int:
    """Makes `decided` from `last_decided` and the verdicts given since. Returns the id of the latest."""
    rows = database.tuples("select id, verdict, lines, who, at from verdicts where id > ?", after)
    db.load("new_verdicts", 'id bigint, verdict varchar, lines varchar, who varchar, "at" varchar', rows)
    db.make(
        "decided",
        """
        with latest as (
            select * from (select id, unnest(lines::json::bigint[]) as line, verdict, who, "at" from new_verdicts)
            qualify id = max(id) over (partition by line))
        select line, verdict, who, "at", entity, owner, unit, (removes or asks) and not undoes as lapses
        from latest left join last_lines using (line)
        union all
        from last_decided anti join latest using (line)""",
    )
    return int(rows[-1][0]) if rows else after


def spend_verdicts(db: Tables) -> None:
    """An approval is used up once its line is applied.

    What has been undone counts as rejected, so that it stays away.
    """
    db.run("delete from decided where line in (select line from spent)")
    # Once another value has been applied to a one-value field, a rejected one is a change again.
    db.run("""
        delete from decided
        where verdict = 'rejected' and (entity, unit) in (
            select (entity, unit) from last_edits join shape_fields using (kind, field)
            where line in (select line from spent where not undoes) and not many and unit = grp)""")
    db.run("""
        insert into decided by name
        select distinct unnest([line, spent.plain]) as line, 'rejected' as verdict, 'undo' as who, entity, owner,
            unnest([null, unit]) as unit, unnest([false, removes]) as lapses
        from spent left join last_lines l using (line)
        where spent.undoes""")


def carry_verdicts(db: Tables) -> None:
    """Drops from `decided` the verdicts that no longer apply to tonight's `lines`.

    A verdict on a removal or a conflict lapses with it: the next one has another cause. And when a rejected entity
    comes back under another name, all its values are open again.
    """
    if db.has("from decided where verdict = 'rejected' and unit in ('new', 'remove')"):
        _extend_rejections(db)
    db.run(f"""
        delete from decided
        where (lapses and line not in (select line from lines) and line not in (select line from ({SPARED})))
            or (verdict = 'rejected' and owner in (
                select entity from decided
                where unit = 'new' and entity = owner
                    and line not in (select line from lines)
                    and entity in (
                        select entity from lines anti join decided using (line)
                        where unit = 'new' and not undoes)))""")


def _extend_rejections(db: Tables) -> None:
    """A rejection outlasts a change in its line's id: a new entity's other type, or an edit to one that was spared.

    While a rejected new entity is absent, its verdict is kept under a `print` of all but its type.
    """
    prints = """
        select line, digest(entity || string_agg(said, '|' order by said)) as print from (
            select distinct plain as line, entity, concat(field, '|', new) as said from {}
            where unit = 'new' and field <> 'type' and entity in (select entity from lost))
        group by line, entity""".format
    db.run(f"""
        with lost as (from decided anti join lines using (line) where verdict = 'rejected' and unit = 'new'),
        printed as (
            select line, coalesce(print, line) as print from lost left join ({prints("last_edits")}) using (line)),
        moved as (
            select printed.line, coalesce(now.line, print) as successor
            from printed left join (from ({prints("edits")}) anti join decided using (line)) now using (print))
        update decided set line = successor from (
            select min(line) as former, successor from moved
            where successor not in (select line from decided) group by successor)
        where line = former""")
    db.run(f"""
        insert into decided by name
        select distinct on (l.line) l.line, verdict, who, "at", l.entity, l.owner, l.unit, true as lapses
        from (from lines anti join decided using (line)) l
        join (from ({SPARED}) anti join lines using (line)) spared on spared.entity in (l.entity, l.owner)
        where removes and not undoes and l.unit not in ('suppress', 'merge')
        order by l.line, "at", who""")


def find_standing(db: Tables) -> None:
    """Makes `standing(line, status)` from `lines`, `needs`, `decided`, `barred` and `applied`.

    Besides pending, approved, rejected and applied, a line is `asked` while its conflict is open, `blocked` if it needs
    a line that will not be applied, and `idle` if it makes something that nothing open refers to.
    """
    db.make(
        "standing",
        """
        select line,
            case
                when line in (from applied) then 'applied'
                when verdict = 'rejected' then 'rejected'
                when line in (from barred) then 'blocked'
                when verdict = 'approved' then 'approved'
                when asks then 'asked'
                else 'pending'
            end as status
        from lines left join (select line, verdict from decided) using (line)""",
    )
    # Each pass follows `needs` one step further, until no line changes.
    while db.value(f"""
            update standing set status = 'blocked'
            where {OPEN} and line in (
                select n.line from needs n join standing s on s.line = needed
                where status in ('rejected', 'blocked', 'asked'))"""):
        pass
    while db.value(f"""
            update standing set status = 'idle'
            where {OPEN} and line in (
                select line from lines
                where entity in (
                    select entity from lines
                    where weak and unit = 'new' and not undoes
                        and line not in (from applied)
                        and line not in (
                            select needed from needs join lines l using (line) join standing using (line)
                            where ({OPEN} or status = 'applied')
                                and (needed, l.entity) not in (
                                    select (line, entity) from lines where weak and unit = 'new'))))"""):
        pass


def net_triples(chosen: str) -> str:
    """A query for the triples (s, p, o, adds, line) that change when the lines of a query follow the `applied` ones.

    Most triples are in one line only, and grouping is costly, so only those whose hashes repeat are grouped.
    """

    def effects(join: str) -> str:
        return f"""
            select s, p, o, present, if(chosen and not adds, line, null) as remover,
                if(chosen and adds, line, null) as adder,
                adds and applied as added_before, adds and (applied or chosen) as added_after,
                if(adds, null, not applied) as kept_before, if(adds, null, not (applied or chosen)) as kept_after
            from (
                select *, line in ({chosen}) as chosen, line in (from applied) as applied
                from line_triples {join} join repeated on key = hash(s, p, o))"""

    return f"""
        with repeated as materialized ({repeats("hash(s, p, o)", "line_triples")}),
        combined as (
            {effects("anti")}
            union all
            select s, p, o, max(present), min(remover), min(adder), max(added_before), max(added_after),
                max(kept_before), max(kept_after)
            from ({effects("semi")}) group by s, p, o)
        select s, p, o, added_after or (present and coalesce(kept_after, true)) as adds,
            if(adds, adder, remover) as line
        from combined
        where adds <> (added_before or (present and coalesce(kept_before, true)))"""
