-- The links whose records have gone, but whose entities a question names or that cannot do without such a one, as a
-- position cannot without its person. Until the answer, their sources go on saying what they said.
-- reads: match_candidates, earlier_links, links, records, all_ledger, shape_fields, source_settings
-- only if: match_candidates
-- columns: record bigint, source varchar, kind varchar, key varchar, entity varchar, precedence integer
with unlisted as (
    from earlier_links
    where not fill_only and record not in (select record from records where inputs > 0) and (source, entity) not in (
        select (source, entity) from links semi join (from records where inputs > 0) using (record))),
named as (select candidate from match_candidates)
select record, source, kind, key, entity, precedence from unlisted join source_settings using (source)
where entity in (
    from named
    union all
    select entity from all_ledger semi join (from shape_fields where required) using (kind, field)
    where value in (from named))
