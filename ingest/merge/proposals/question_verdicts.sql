-- The verdicts, where a conflict counts as answered for VIVO if the source's value was rejected before.
-- reads: verdicts, field_edits
-- only if: judged_proposals
-- else: verdicts
from verdicts
union all by name
select distinct e.proposal, verdict, who, "at" from field_edits e join verdicts v on v.proposal = e.plain
where asks and verdict = 'rejected' and e.proposal not in (select proposal from verdicts)
