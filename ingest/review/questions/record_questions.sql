-- Which entity a record is.
-- reads: match_candidates, records_to_resolve, cells_to_resolve, staff, labels, suppressed, shape_kinds
-- only if: match_candidates
-- columns: as in questions
with own as (
    select record,
        concat_ws(', ',
            min(value) filter (field = 'family_name'),
            nullif(concat_ws(' ',
                min(value) filter (field = 'given_name'), min(value) filter (field = 'middle_name')), ''),
            min(value) filter (field = 'suffix'),
            min(value) filter (
                field in ('name', 'title', caption_field) and record not in (select record from staff))) as name,
        string_agg(value, ', ' order by field, value)
            filter (field in ('email', 'orcid', 'doi', 'issn', 'date', 'start')) as details,
        list(lower(value) order by value) filter (field in ('email', 'orcid', 'doi', 'issn', 'eissn',
            'ror')) as identifiers
    from cells_to_resolve semi join match_candidates using (record)
    join (select record, caption_field from records_to_resolve join shape_kinds using (kind)) using (record)
    where detail = ''
    group by record),
offered as (
    select record, type,
        list(
            {'iri': candidate,
                'name': if(type = 'reused' and candidate in (select entity from suppressed),
                    'someone who is suppressed', coalesce(label, candidate)),
                'probability': probability, 'evidence': evidence::json}
            order by probability desc, candidate) as candidates
    from match_candidates left join labels on iri = candidate
    group by record, type)
select
    question_id(concat(type, record, [c.iri for c in candidates]::varchar,
        if(type = 'reused', own.name, ''))) as question,
    type, kind, source, own.name, to_json(candidates)::varchar as candidates, [record::varchar] as subjects,
        own.identifiers,
    concat(
        source, if(fill_only, ' mentions ', ' has the record ' || key || ', '), '"', own.name, '"',
            ' (' || details || ')', '. ',
        case type
            when 'reused' then 'It has taken the place of ' || candidates[1].name || '. Is this the same ' || noun
                || '?'
            when 'identifier' then candidates[1].name || ' has the same ORCID iD. Is this the same person?'
            else 'Is this ' || noun || ' in VIVO already?'
        end) as text
from offered join records_to_resolve using (record) left join own using (record) join shape_kinds using (kind)
