-- Their keys, with those that no longer have a record or never got one past the rules.
-- reads: followed_suppressions, suppressed, suppressed_records, records_to_resolve, earlier_links
-- only if: suppressions
-- columns: source varchar, kind varchar, key varchar
select source, kind, key from records_to_resolve semi join suppressed_records using (record)
union
select source, kind, key from earlier_links anti join records_to_resolve using (record)
semi join suppressed using (entity)
union
select split_part(value, ':', 1), 'people', value[strpos(value, ':') + 1:] from followed_suppressions where type = 'key'
