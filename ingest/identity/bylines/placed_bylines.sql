-- Each byline with its `agent`, or none, and its `part`. A new part is named after the byline, unless that name is
-- taken.
-- reads: credited_bylines, realigned
-- per: root
with recursive unaligned as materialized (
    select byline, root || '-' || left(kind, 1) || left(lpad(lower(hex(byline)), 16, '0')[7:], 10) as name
    from credited_bylines where byline not in (select a from realigned)),
tried(byline, name) as (
    from unaligned
    union all
    select byline, name || 'x' from tried where name in (select b from realigned)),
chosen as (from realigned union all from tried where name not in (select b from realigned))
select c.*, b as part from credited_bylines c join chosen on a = byline
