-- The listings that have lost most of their entities, tonight or with the removals not yet reviewed, or all those of
-- one file. An entity that has only changed its key, or that a question names, is not lost. A file of fewer than three
-- records may be one person's, and goes when they do.
-- reads: source_settings, accepted_sources, records, replaced_records, earlier_records, links, earlier_links,
--     match_candidates, risky, accepted
-- only if: earlier_links
-- columns: source varchar, rewritten bigint, before bigint, tonight bigint
with listings as (from source_settings where absent <> 'keep' and source not in (from accepted_sources)),
listed as materialized (
    select source, record from records join listings using (source) anti join replaced_records using (record)
    where inputs > 0 or absent <> 'end'),
present as materialized (
    select listed.source, entity from listed join links using (record)
    union select listed.source, entity from listed join earlier_links using (record)
    union select source, candidate from listed join match_candidates using (record)),
known as materialized (
    select source, record, entity, absent, p.entity is null as is_lost
    from earlier_links join listings using (source) left join present p using (source, entity) where not fill_only),
earlier as (
    select source, entity, is_lost from known join earlier_records using (source, record)
    where inputs > 0 or absent <> 'end'
    union
    select source, entity, is_lost from known semi join listed using (record)
    union
    select source, entity, is_lost from known
    semi join (select source, root as entity from risky anti join accepted using (proposal)) using (source, entity)),
lost_files as (
    select source from known join earlier_records using (source, record) where inputs > 0
    group by source, regexp_extract(place, '^.*?\.\w+ ') having bool_and(is_lost) and count(*) >= 3),
counted as (select source, count(*) filter (is_lost) as rewritten, count(*) as before from earlier group by source)
select source, rewritten, before, (select count(*) from listed where listed.source = counted.source) as tonight
from counted join listings using (source)
where rewritten > greatest(0.5, limit_share) * before
    or (source in (from lost_files) and not is_harvested and limit_share < 1)
