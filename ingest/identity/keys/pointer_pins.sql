-- The references in tonight's rows that still mean their key's former `holder`, because the row is as it was.
-- Once a source has rewritten a reference to follow a holder, it is taken to know where all of them have moved.
-- reads: contested_pointers, thing_moves, thing_doubts, last_pins, last_former_marks, recalled_records, holders,
--     delivered_records, repointed
-- only if: contested_pointers
-- columns: record bigint, field varchar, target bigint, holder bigint
with now as (from contested_pointers where tonight and listed),
before as (from contested_pointers where not tonight and listed),
followed as (
    select b.source, b.field from before b
    join (from now anti join before using (source, entry, field, n, target)) n using (source, entry, field)
    where n.target = b.holder and b.target <> b.holder
    union all
    select source, field from repointed where target = meant and target in (select now from thing_moves)),
newly_doubted as (
    select record from thing_doubts
    where record not in (select record from last_former_marks semi join (from recalled_records where seen is null)
        using (record))),
with_keys as (select record from delivered_records where seen is null),
worth_keeping as (
    select coalesce(now, record) from holders left join thing_moves using (record)
    where published or is_suppressed or coalesce(now, record) in (from with_keys))
select n.record, field, target, min(b.holder) as holder
from now n join before b using (source, entry, field, target)
where b.holder in (from worth_keeping) and case
    when b.holder = target then target in (from newly_doubted) or (
        target in (select record from thing_doubts)
        and (b.record, field, target) in (select (record, field, target) from last_pins))
    -- Two people with like positions have lost nothing by exchanging rows.
    when n.is_role and (source, entry, field, b.holder) in (select (source, entry, field, target) from now) then false
    when (source, field) in (select (source, field) from followed) then
        b.holder not in (from with_keys) and target not in (select now from thing_moves)
    else true end
group by all
