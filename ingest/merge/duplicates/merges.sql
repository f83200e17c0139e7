-- The merges that curators have asked for and that can be proposed, each as one proposal that moves every link.
-- Merges that touch each other take turns, a night each.
-- reads: answers, entities, verdicts, suppressed, shape_kinds
-- only if: answers
-- columns: id bigint, proposal bigint, kind varchar, keep varchar, lose varchar
with asked as (
    select id, digest('merge|' || id) as proposal, arg_min(a.kind, made_by_mention) as kind, target as keep,
        subject as lose
    from answers join entities a on a.entity = subject join entities b on b.entity = target and b.kind = a.kind
    join shape_kinds k on k.kind = a.kind
    where type = 'merge' group by all),
open as (
    from asked where proposal not in (select proposal from verdicts where verdict = 'rejected')
        and keep not in (select entity from suppressed) and lose not in (select entity from suppressed))
from open where not exists (from open earlier where id < open.id and list_has_any([keep, lose], [open.keep, open.lose]))
