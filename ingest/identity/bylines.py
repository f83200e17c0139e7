"""The items of records' lists, such as a work's authors, and the nodes that production has for them."""

from ingest.identity.pairing import pair_off
from ingest.site import Site
from ingest.tables import Tables

VETOES = "owner varchar, person varchar"


def gather_bylines(db: Tables, site: Site) -> None:
    """Makes `bylines`. A list comes whole from the first source that has one.

    A byline's id depends on its owner and its name, never on its source or its rank, so verdicts on it last.
    """
    db.make(
        "items",
        """
        select record, field, n, part as kind, turn, any_value(mention_type) as mention_type,
            coalesce(min(value) filter (detail = 'family_name'), min(value) filter (detail = 'group')) as family,
            nullif(concat_ws(' ',
                min(value) filter (detail = 'given_name'), min(value) filter (detail = 'middle_name')), '') as given,
            min(value) filter (detail = 'suffix') as suffix, bool_or(detail = 'group') as collective,
            min(value) filter (detail = 'orcid') as orcid, min(value) filter (detail = 'email') as email,
            min(value) filter (detail = 'affiliation') as affiliation,
            min(value) filter (detail = 'guessed_orcid') as guessed_orcid, bool_or(detail = 'cut') as cut,
            min(value) filter (detail = 'rank')::integer as given_rank, bool_or(detail = 'unranked') as unranked
        from cells join records using (record) join pointing using (kind, field) semi join active_links using (record)
        where part is not null and detail <> '' group by record, field, n, part, turn
        having not bool_or(  -- a role whose type is refused waits
            detail = 'type' and value is null and part in (select kind from shape_fields where field = 'type'))""",
    )
    db.make("cut_lists", "select distinct record, kind, cut from items where cut")
    _place_items(db)
    _choose_lists(db)
    _carry_claims_over(db)
    db.make(
        "bylines",
        """
        with offered as not materialized (
            select items.*, only_claims, claims is not null as with_claims, items.record = c.record as chosen,
                coalesce(fold(concat_ws(' ', family, given)), family, agent) as name
            from items join chosen_lists c using (owner, kind)
            where chosen or list_contains(claims, items.record)),
        joined as (
            from offered where with_claims
            qualify row_number() over (
                partition by owner, kind, fold(family), left(fold(given), 1)
                order by not chosen, precedence, source, key) = 1 or chosen),
        ranked as (
            select *, place as rank from offered where not with_claims
            union all
            -- A claim says that someone is on the list, and not where.
            select *, if(chosen and not (only_claims and count(*) over (partition by owner, kind) > 1), place, null)
            from joined)
        select digest(concat_ws('|', owner, kind, name, row_number() over namesakes)) as byline,
            * exclude (turn, key, place, unranked, only_claims, with_claims, chosen)
        from ranked window namesakes as (partition by name, owner, kind order by turn, n, record)""",
    )
    db.drop("items", "cut_lists")
    _gather_parts(db, site)


def _place_items(db: Tables) -> None:
    """A suppressed person who is given by key needs a name, to stay in the list as a card."""
    db.make(
        "items",
        """
        with hidden as (
            select record, field, n, entity, min(family_name) as family,
                arg_min(given_name, (family_name, given_name)) as given
            from suppressed_pointers join names using (entity) group by all),
        placed as (
            select i.* exclude (cut, given_rank) replace (
                    coalesce(i.family, h.family) as family, if(i.family is null, h.given, i.given) as given),
                l.entity as owner, l.source, l.key, l.precedence, coalesce(r.entity, h.entity) as agent,
                case
                    when count(given_rank) over (partition by record, i.kind) > 0 then given_rank
                    when not unranked and not bool_or(cut) over so_far then row_number() over so_far
                end as place
            from items i
            join active_links l using (record)
            left join referred r using (record, field, n)
            left join hidden h using (record, field, n)
            window so_far as (partition by record, i.kind order by turn, n))
        from placed
        where agent is not null or family is not null
        qualify agent is null or row_number() over (partition by record, kind, agent order by turn, n) = 1""",
    )


def _choose_lists(db: Tables) -> None:
    """A list that was cut short gives way to a longer one.

    A person's own record of a work may name nobody else. That is a claim, and gives way to any list. The `claims`
    are added to the chosen one if that is not whole.
    """
    db.make(
        "chosen_lists",
        """
        with counted as (
            select owner, kind, record, precedence, source, key, count(*) as length,
                bool_and(coalesce(agent, orcid) is not null and family is not null) as identified,
                count(cut) > 0 as is_cut, bool_and(unranked) as is_unranked
            from items left join cut_lists using (record, kind) group by all),
        lists as (
            select *, length = 1 and identified and not is_cut as is_claim,
                is_cut and length < max(length) over (partition by owner, kind) as is_outdone
            from counted)
        select owner, kind, arg_min(record, (is_claim, is_outdone, is_unranked, precedence, source, key)) as record,
            bool_and(is_claim) as only_claims,
            case when arg_min(is_claim or is_cut, (is_claim, is_outdone, is_unranked, precedence, source, key))
                then list(record) filter (is_claim) end as claims
        from lists group by owner, kind""",
    )


def _carry_claims_over(db: Tables) -> None:
    """Where another source identifies an author whom the chosen list only names, the chosen list learns it."""
    db.make(
        "identified",
        """
        from items anti join chosen_lists using (record, kind)
        where coalesce(agent, orcid) is not null and family is not null""",
    )
    if db.has("from identified"):
        db.run("""
            update items set agent = coalesce(items.agent, fit.agent), orcid = coalesce(items.orcid, fit.orcid)
            from (
                select record, field, n, min(agent) as agent, min(orcid) as orcid from (
                    select i.record, i.field, i.n, o.agent, o.orcid
                    from (from items semi join chosen_lists using (record, kind)) i
                    join identified o using (owner, kind)
                    where fold(i.family) = fold(o.family)
                        and (i.given is null or o.given is null or names_agree(i.given, o.given))
                    qualify count(*) over (partition by o.record, o.field, o.n) = 1)
                group by all having count(distinct agent) < 2 and count(distinct orcid) < 2) fit
            where fit.record = items.record and fit.field = items.field and fit.n = items.n""")


def _gather_parts(db: Tables, site: Site) -> None:
    """Makes `parts`: the list items that production has now, and those that the ledger remembers."""
    db.load(
        "part_agents", "kind varchar, agent_field varchar", [(k.name, k.agent.name) for k in site.shapes.part_kinds]
    )
    db.make(
        "parts",
        """
        with seen as (
            select kind, entity, field, value, true as present from facts where kind in (select kind from part_agents)
            union all
            select kind, entity, field, value, false from ledger where kind in (select kind from part_agents))
        select * from (
            select kind, entity as part, present,
                min(value) filter (field = part_of) as owner,
                min(value) filter (field = agent_field) as agent,
                min(value) filter (field = 'family_name') as family,
                nullif(concat_ws(' ',
                    min(value) filter (field = 'given_name'), min(value) filter (field = 'middle_name')), '') as given,
                try_cast(min(value) filter (field = 'rank') as integer) as rank
            from seen join shape_kinds using (kind) join part_agents using (kind) group by kind, entity, present)
        where owner is not null""",
    )
    # A link that a person has removed by hand says "this is not mine", until production shows it again.
    db.make(
        "vetoes",
        """
        select * from (
            select owner, agent as person from parts
            where not present and agent in (select iri from rows_people) and owner in (select entity from entities)
            union
            from last_vetoes
        ) except select owner, agent from parts where present""",
    )


def align_bylines(db: Tables) -> None:
    """Makes `aligned(a, b)`, which pairs bylines with their parts: by who, then by name, then by rank."""
    db.load("aligned", "a bigint, b varchar")
    db.make(
        "named_parts",
        """
        with agents as (
            select iri as agent, coalesce(family_name, split_part(label, ',', 1)) as family,
                coalesce(given_name, nullif(trim(split_part(label, ',', 2)), '')) as given
            from rows_people
            union select entity, family_name, given_name from names
            union all select iri, name, null from rows_organizations)
        select kind, part, owner, rank, agent, not present as remembered, coalesce(a.family, p.family) as family,
            case when a.agent is null then p.given else a.given end as given,
            part not in (select entity from entities) as deleted
        from parts p left join agents a using (agent) where owner in (select owner from bylines)""",
    )
    distance = "coalesce(abs(b.rank - p.rank), 999)"
    pair_off(
        db,
        f"""
        select byline as a, part as b, [deleted::int, {distance}] as cost
        from bylines b join named_parts p using (kind, owner, agent) where not remembered""",
        "aligned",
    )
    unpaired = """
        from (from bylines where byline not in (select a from aligned)) b
        join (from named_parts where part not in (select b from aligned)) p"""
    any_left = f"{unpaired} using (kind, owner)"
    if not db.has(any_left):
        return
    pair_off(
        db,
        f"""
        select byline as a, part as b,
            [deleted::int, (fold(b.given) is distinct from fold(p.given))::int, {distance}] as cost
        {unpaired} on b.kind = p.kind and b.owner = p.owner and fold(b.family) = fold(p.family)
        where b.given is null or p.given is null or b.given = p.given or names_agree(b.given, p.given)""",
        "aligned",
    )
    if not db.has(any_left):
        return
    pair_off(
        db,
        f"""
        select byline as a, part as b, [deleted::int, {distance}] as cost
        {unpaired} on b.kind = p.kind and b.owner = p.owner
            and left(fold(b.given), 1) is not distinct from left(fold(p.given), 1)
        where names_alike(b.family, p.family)
            and (b.given is null or names_alike(b.given, p.given) or p.agent is null)""",
        "aligned",
    )


def finish_alignment(db: Tables) -> None:
    """Once people are known, pairs off what names could not, and gives every byline its `part`."""
    db.run("""
        delete from aligned where a in (
            select byline from credits c join parts p using (kind, owner, agent)
            where present and part not in (select b from aligned))""")
    pair_off(
        db,
        """
        select byline as a, part as b, (not present)::int as cost from credits join parts using (kind, owner, agent)
        where byline not in (select a from aligned)""",
        "aligned",
    )
    db.make(
        "credits",
        """
        select c.*,
            coalesce(b, owner || '-' || left(kind, 1) || left(lpad(lower(hex(byline)), 16, '0')[7:], 10)) as part,
            b is null as fresh
        from credits c left join aligned on a = byline""",
    )
    while db.value("update credits set part = part || 'x' where fresh and part in (select b from aligned)"):
        pass
    db.drop("bylines", "named_parts", "aligned")
