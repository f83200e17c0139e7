-- The claims without those that lose by the site's choice. Under "all", a loser moves to the field's `also_in`.
-- reads: claims, rivals, shape_fields
-- per: root
-- only if: rivals
-- else: claims
from (
    from claims
    union all
    select c.* replace (also_in as field) from claims c join shape_fields using (kind, field)
    where not many and (kind, entity, field, source) in (
        select (kind, entity, field, source) from rivals where way = 'all' and turn > 1 and said <> best))
where (kind, entity, field) not in (select (kind, entity, field) from rivals where way <> 'all')
    or (kind, entity, field, source) in (select (kind, entity, field, source) from rivals
        where turn = 1 and way <> 'none')
