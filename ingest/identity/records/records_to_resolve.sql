-- The records, and one for each distinct mention. The latter is `fill_only`: it can make an entity or fill a gap in
-- one, but never contradicts it. `fingerprint` changes with the fields that identify a record, and `content` with any.
-- reads: records, mentions, mention_cells, cells_to_resolve, source_settings, shape_kinds
with ranks as (select source, precedence from source_settings),
all_records as materialized (
    select record, source, kind, key, place, inputs, mapped, false as fill_only,
        coalesce(precedence, 1000) as precedence, fingerprint as content
    from records left join ranks using (source)
    union all
    select record, source, kind, key, place, 0, [], true, precedence, content
    from (
        select target as record, arg_min(source, (precedence, source)) as source, kind, max(label) as key,
            arg_min(place, (precedence, source, key)) as place, 2000 + coalesce(min(precedence), 0) as precedence
        from mentions left join ranks using (source) group by target, kind)
    join (
        select record, (bit_xor(quick_hash(field || '|' || value)) >> 1)::bigint as content
        from mention_cells group by record) using (record)),
identifying as (select distinct kind, unnest(identifying_fields) as field from shape_kinds),
identities as (
    select record, bit_xor(digest(field || value)) as fingerprint
    from (from cells_to_resolve semi join identifying using (field))
    join (select record, kind from all_records) using (record) semi join identifying using (kind, field)
    group by record)
select r.*, coalesce(fingerprint, 0) as fingerprint from all_records r left join identities using (record)
