"""Tells from production which edits have been carried out."""


def shown(edits: str) -> str:
    """A query for the edits, each with whether production shows it (`done`) or what was there before (`undone`)."""
    return f"""
        with e as not materialized ({edits}),
        held as materialized (
            select kind, entity, field, value, term from all_facts semi join e using (entity)
            where not other_language and value is not null),
        now as (
            -- Text that was written unencoded is known by its very letters.
            select kind, entity, field, list_concat(list(value), list(lexical(term)) filter (is_literal(term))) as ps
            from held semi join (from e where old <> []) using (kind, entity, field) group by all),
        compared as (
            select e.*, coalesce(ps, []) as ps,
                new is not null and (kind, entity, field, new) in (
                    select (kind, entity, field, value) from held) as has_new
            from e left join now using (kind, entity, field) semi join shape_fields using (kind, field)),
        judged as (
            select * exclude (ps, has_new), (has_new or new is null) and not list_has_any(ps, old) as after,
                list_has_all(ps, old) and not has_new as before
            from compared)
        select * exclude (after, before), if(undoes, before, after) as done, if(undoes, after, before) as undone
        from judged"""
