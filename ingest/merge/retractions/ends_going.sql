-- The old values that may be ends, and the nodes that are ends and lose their last value.
-- reads: old_facts, facts_at_hand, writable_edits, shortcut_kinds, shape_fields, shape_shortcuts
-- only if: shortcut_kinds
-- columns: proposal bigint, kind varchar, entity varchar, field varchar, value varchar
select proposal, kind, entity, field, value from old_facts semi join shortcut_kinds using (kind)
union all
select proposal, kind, entity, node_name, node from old_facts f join shape_fields using (kind, field)
where (kind, node_name) in (select (kind, start) from shape_shortcuts)
    and not exists (from facts_at_hand k anti join old_facts using (kind, entity, field, term) where k.node = f.node)
    and not exists (
        from writable_edits e join shape_fields g using (kind, field)
        where e.entity = f.entity and g.node_name = shape_fields.node_name and new is not null)
