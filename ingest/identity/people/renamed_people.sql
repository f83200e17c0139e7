-- The records of people in VIVO whose names or identifiers have changed, and that no curator has just confirmed.
-- reads: unchecked_links, earlier_links, staff, anchored, record_answers
-- only if: earlier_links
-- columns: record bigint, entity varchar, given_name varchar, family_name varchar, orcid varchar
select record, entity, given_name, family_name, orcid
from unchecked_links l join earlier_links old using (record, entity) join staff using (record)
where (l.fingerprint <> old.fingerprint or old.waiting) and entity in (from anchored) and l.how <> 'iri'
    and record::varchar not in (select subject from record_answers where answer = 'same' and recent)
