-- The values that go. A blank one in a one-value field goes with them.
-- reads: writable_edits, facts_at_hand, shape_fields
select proposal, f.* from writable_edits join facts_at_hand f using (kind, entity, field)
join shape_fields using (kind, field)
where not other_language and (list_contains(old, value) or (value is null and not many))
