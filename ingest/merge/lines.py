"""Turns outcomes into edits, and edits into lines: the smallest things that a curator can approve or leave out."""

from ingest.tables import Tables

# `old` lists the values that go. `base`, `base_written` and `base_source` are the ledger's row before the edit.
# `plain` is the id that the line has when it is an ordinary proposal. An edit that `undoes` is read backwards.
EDITS = (
    "line bigint, plain bigint, kind varchar, entity varchar, owner varchar, field varchar, unit varchar, "
    "old varchar[], new varchar, source varchar, base varchar, base_written boolean, base_source varchar, "
    "asks boolean, weak boolean, undoes boolean"
)


def make_edits(db: Tables) -> None:
    """Makes `edits`. A line's id comes from its entity, field and new value, so a verdict holds while they do.

    The `unit` of a line is `new` for all that an entity cannot exist without, `remove` for all that goes with it,
    and else its field or group.
    An edit that `asks` is what happens if a conflict is settled for the source. Its id takes in VIVO's value too, so
    that no earlier approval can overwrite an edit made since. Once answered it stays, so that the answer can change.
    """
    db.make(
        "edits",
        """
        with births as (select kind, entity from slots where field = 'exists' and outcome = 'add'),
        proposed as not materialized (
            select s.*, outcome in ('conflict', 'edited') as asks,
                case
                    when births.entity is not null and (
                        s.entity <> owner or (field = 'type' and kind <> 'people')
                        or (kind, grp) in (select (kind, grp) from shape_fields where required)) then 'new'
                    when (kind, s.entity) in (select (kind, entity) from leaving) then 'remove'
                    else grp end as unit,
                case
                    when outcome = 'add' then []
                    when outcome in ('remove', 'replace') and list_contains(ps, b) and (w is null or w = p) then [b]
                    else ps end as old
            from slots s left join births using (kind, entity)
            where outcome in ('add', 'replace', 'remove')
                or (outcome in ('conflict', 'edited') and not fits and (coalesce(w, b) is not null or stands_in))),
        keyed as not materialized (
            select *, quick_hash(concat(entity, '|', kind, '|', unit, '|', if(unit = grp, item, ''), asks)) as key
            from proposed),
        ids as (
            select key,
                bit_xor(digest(concat(entity, '|', kind, '|', field, '|', coalesce(w, '-' || old[1])))) as plain,
                bit_xor(if(asks, digest(concat('?', field, old::varchar)), 0)) as doubt
            from keyed group by key)
        select xor(plain, doubt) as line, plain, kind, entity, owner, field, unit, old, w as new,
            coalesce(source, base_source) as source, b as base, written as base_written, base_source,
            asks, weak, false as undoes
        from keyed join ids using (key) where outcome <> 'edited' or line in (select line from decided)""",
    )
    db.make("slots", "from slots where outcome <> 'add'")  # most of a first night's, and their edits now say it all


def set_aside(db: Tables, entities: str, going: str) -> None:
    """Bars the other lines on the entities of a pending merge or undo, and those that point at what it removes."""
    db.run(f"""
        insert into barred select distinct line from edits
        where unit <> 'suppress' and (entity in ({entities}) or owner in ({going}) or new in ({going}))""")


def find_needs(db: Tables) -> None:
    """Makes `needs(line, needed)`: nothing may point at an entity before it is made, or after it is removed."""
    db.make(
        "needs",
        """
        with births as (select distinct entity, line from edits where unit = 'new' and not undoes),
        deaths as (select distinct entity, line from edits where unit = 'remove' and not undoes),
        pointing as (from edits join shape_fields using (kind, field) where type = 'reference')
        select * from (
            select e.line, b.line as needed from edits e join births b using (entity)
            union select e.line, b.line from pointing e join births b on b.entity = e.new
            union select d.line, e.line from edits e join deaths d using (entity) where not asks
            union select d.line, e.line
                from (select line, unnest(old) as entity from pointing) e join deaths d using (entity)
            union select e.line, d.line from edits e join deaths d on d.entity = e.owner where e.unit = 'remove'
            union from tied_lines)
        where line <> needed""",
    )


def make_lines(db: Tables) -> None:
    """Makes `lines`. A line `rewrites` if it takes something out of production, or closes an open period.

    A change's id comes from its lines, so a decision on a change that a later night has replaced finds nothing.
    """
    # `aside` sorts a line's main edit first, so that the line takes its kind, entity and owner from that one.
    db.make(
        "lines",
        """
        with grouped as (
            select line, min(plain) as plain,
                arg_min(kind, aside) as kind, arg_min(entity, aside) as entity, arg_min(owner, aside) as owner,
                min(unit) as unit, min(source) as source, min(base_source) as base_source,
                bool_or(asks) as asks, bool_and(weak) as weak,
                bool_and(new is null) as removes, bool_or(undoes) as undoes,
                bool_or(old <> [] or (field = 'end' and entity in (select entity from entities))) as rewrites
            from (select *, 4 * (field <> 'exists')::int + 2 * (entity <> owner)::int + (kind <> 'people')::int as aside
                from edits)
            group by line),
        ids as (
            select owner, undoes, if(asks, line, 0) as apart,
                'c' || left(md5(bit_xor(line)::varchar), 10) as change
            from grouped group by all),
        owners as (
            select entity as owner, arg_min(kind, (kind = 'journals', kind)) as owner_kind, min(source) as owner_source
            from (
                select kind, entity, source from wanted where field = 'exists'
                union all select kind, entity, source from ledger where field = 'exists'
                union all select kind, entity, source from edits where field = 'exists')
            where entity in (select owner from ids) group by entity)
        select g.* replace (coalesce(source, owner_source) as source),
            coalesce(owner_kind, kind) as owner_kind, change
        from grouped g left join owners using (owner)
        join ids on ids.owner = g.owner and ids.undoes = g.undoes and apart = if(asks, line, 0)""",
    )
