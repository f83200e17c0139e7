-- The suppressions. One by key stays with its person, and does not fall on the key's next holder.
-- reads: suppressions, moved_suppressions
-- only if: moved_suppressions
-- else: suppressions
select id, type, coalesce(m.value, s.value) as value from suppressions s left join moved_suppressions m using (id)
