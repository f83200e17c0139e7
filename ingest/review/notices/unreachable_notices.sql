-- The proposals that cannot be made. A conflict is among them, since neither answer to it would change anything.
-- reads: out_of_reach, proposals, changes
-- only if: out_of_reach
-- columns: as in findings
select 'unreachable' as level, p.source, p.kind, entity as key, name as place, field,
    if(scope = 'suppress', null, before) as value,
    case
        when scope = 'suppress' then 'not all of this suppressed profile can be removed: '
        when asks then concat(p.source, ' says ', coalesce('"' || after || '"', 'nothing'),
            ', but VIVO''s value cannot be changed: ')
        else 'cannot be retracted: ' end || reason as problem
from out_of_reach join proposals p using (proposal) join changes using (change)
