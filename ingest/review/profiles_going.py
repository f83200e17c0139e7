"""Says what a suppression removes and what it leaves, by naming fields and kinds and never their values."""

from ingest.tables import Tables
from ingest.terms import TYPE


def word_suppressions(db: Tables) -> None:
    """Adds them to `worded`."""
    if not db.has("from doomed"):
        return
    db.run(f"""
        insert into worded by name
        with own_fields as (
            select distinct line, field_words(grp) as what, min(turn) over (partition by grp) as turn
            from hidden join facts on entity = person join shape_fields using (kind, field)
            where field <> 'exists' and value is not null),
        things as (
            select line, node, coalesce(min(noun), lower(regexp_replace(
                regexp_extract(min(o), '[^#/]*$'), '([a-z])([A-Z])', '\\1 \\2', 'g'))) as noun
            from doomed join triples on s = node and p = '{TYPE}'
            left join (from all_entities join shape_kinds using (kind)) on entity = node
            where node <> person and node not in (select node from nodes where depth > 0)
                and (person, node) not in (select (entity, term) from facts)
            group by line, node),
        going as (
            from own_fields
            union all
            select line, count(*) || ' ' || noun || if(count(*) > 1, 's', ''), 1000 from things group by line, noun),
        staying as (
            select line, 'the name stays, unlinked, on ' || count(*) || if(count(*) > 1, ' bylines', ' byline') as what
            from kept_bylines group by line
            union all
            select line, 'some of it stays, since ' || reason from out_of_reach)
        select line, concat_ws('; ',
            (select string_agg(what, ', ' order by turn, what) from going g where g.line = h.line),
            (select string_agg(what, '; ' order by what desc) from staying s where s.line = h.line)) as went
        from hidden h""")
