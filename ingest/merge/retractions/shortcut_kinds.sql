-- The edited kinds that have shortcuts. shortcuts.py says what those are.
-- reads: writable_edits, shape_shortcuts
select distinct kind from shape_shortcuts semi join writable_edits using (kind)
