"""What only a curator can settle."""

from ingest.review.notices import report_notices
from ingest.tables import Tables

# `subjects` are what an answer is stored for; a conflict is answered by a verdict on its `line` instead.
# `candidates` is JSON: a list of iri, name, probability and evidence.
QUESTIONS = (
    "question varchar, type varchar, kind varchar, source varchar, field varchar, name varchar, text varchar, "
    "iri varchar, candidates varchar, subjects varchar[], identifiers varchar[], line bigint"
)


def gather_questions(db: Tables) -> None:
    """Makes `questions`, and reports what is worth knowing but needs no answer."""
    db.load("questions", QUESTIONS)
    db.run("create or replace macro question_id(text) as 'q' || left(md5(text), 10)")
    _ask_about_conflicts(db)
    _ask_about_records(db)
    _ask_about_authors(db)
    _ask_about_deletions(db)
    report_notices(db)


def _ask_about_conflicts(db: Tables) -> None:
    db.run("""
        insert into questions by name
        with bases as (
            select line, bool_or(blanked) as blanked,
                coalesce(
                    min(base) filter (field = 'label'),
                    string_agg(shown(type, base, label), ', ' order by turn)) as base
            from edits
            join shape_fields using (kind, field)
            left join labels on iri = base
            where asks
            group by line)
        select question_id(line::varchar) as question, 'conflict' as type, c.kind, source, field, name, iri, line,
            concat(
                'VIVO has ', coalesce('"' || before || '"', 'nothing'), ' as ', field,
                ', and ', source, ' says ', coalesce('"' || after || '"', 'nothing'),
                ' (it said "' || base || '" before)',
                if(before is null and blanked, '. Saving a role in VIVO wipes its dates, so this may be unmeant', ''),
                '. Which is right?') as text
        from lines
        join changes c using (change)
        join bases using (line)""")


def _ask_about_records(db: Tables) -> None:
    db.run("""
        insert into questions by name
        with own as (
            select record,
                concat_ws(', ',
                    min(value) filter (field = 'family_name'),
                    min(value) filter (field = 'given_name'),
                    min(value) filter (field in ('name', 'title') and record not in (select record from staff))
                ) as name,
                string_agg(value, ', ' order by field, value)
                    filter (field in ('email', 'orcid', 'doi', 'issn', 'date', 'start')) as details,
                list(lower(value)) filter (field in ('email', 'orcid', 'doi', 'issn', 'eissn', 'ror')) as identifiers
            from subject_cells semi join doubts using (record)
            where detail = ''
            group by record),
        offered as (
            select record, type,
                list(
                    {'iri': candidate, 'name': coalesce(label, candidate), 'probability': probability,
                        'evidence': evidence::json}
                    order by probability desc, candidate) as candidates
            from doubts left join labels on iri = candidate
            group by record, type)
        select
            question_id(
                concat(type, record, [c.iri for c in candidates]::varchar, if(type = 'reused', own.name, ''))
            ) as question,
            type, kind, source, own.name, to_json(candidates)::varchar as candidates,
            [record::varchar] as subjects, identifiers,
            concat(
                source, if(weak, ' mentions ', ' has the record ' || key || ', '),
                '"', own.name, '"', ' (' || details || ')', '. ',
                case type
                    when 'reused' then 'That key used to name ' || candidates[1].name || '. Is this the same person?'
                    when 'identifier' then candidates[1].name || ' has the same ORCID iD. Is this the same person?'
                    else 'Is this ' || noun || ' in VIVO already?'
                end) as text
        from offered
        join subjects using (record)
        left join own using (record)
        join shape_kinds using (kind)""")


def _ask_about_authors(db: Tables) -> None:
    """One question covers all the bylines that seem to be one person."""
    db.run("""
        insert into questions by name
        with unsure as (
            select c.*, candidates::json[] as candidates, coalesce(apparent, name) as apparent, label as work,
                list_sort(json_extract_string(candidates, '$[*].iri')) as people
            from credits c
            join author_links using (byline, owner)
            left join labels on iri = owner
            where candidates is not null and open and agent is null),
        grouped as (
            select arg_min(concat_ws(', ', family, given), (-length(name), byline)) as name,
                arg_min(source, byline) as source,
                arg_min(owner, byline) as iri,
                arg_min(work, byline) as work,
                arg_min(affiliation, (affiliation is null, byline)) as affiliation,
                arg_min(candidates, byline) as candidates,
                list(byline::varchar order by byline) as subjects,
                people,
                list_distinct(flatten(list([lower(orcid), lower(email)]))) as identifiers
            from unsure
            group by apparent, people),
        shown as (
            select subjects,
                list(
                    {'iri': c ->> 'iri', 'name': label, 'probability': (c ->> 'probability')::double,
                        'evidence': c -> 'evidence'}
                    order by (c ->> 'probability')::double desc, c ->> 'iri') as named
            from (select subjects, unnest(candidates) as c from grouped)
            left join labels on iri = (c ->> 'iri')
            where (c ->> 'iri') not in (select entity from suppressed)
            group by subjects)
        select question_id(concat('author', subjects::varchar, people::varchar)) as question,
            'author' as type, 'people' as kind, source, name, iri, subjects, identifiers,
            to_json(named)::varchar as candidates,
            concat(
                '"', name, '"', ' (' || affiliation || ')', ' is named on "', work, '"',
                ' and ' || nullif(len(subjects) - 1, 0) || ' more', '. Is this one of our people?') as text
        from grouped join shown using (subjects)""")


def _ask_about_deletions(db: Tables) -> None:
    """What was deleted along with something else, such as a person's positions, follows the answer for that."""
    db.run("""
        insert into questions by name
        select question_id(concat('deleted', entity, run)) as question, 'deleted' as type, g.kind,
            min(l.source) as source, any_value(label) as name, entity as iri,
            [concat_ws(' ', entity, run)] as subjects,
            concat(
                'This ', any_value(noun), ' was deleted in VIVO',
                if(entity in (select entity from unconfirmed), ' (unless the latest dump was cut off)', ''), ', and ',
                min(l.source), ' still has it. What should happen?') as text
        from gone g
        join links l using (entity)
        join shape_kinds k on k.kind = g.kind
        left join labels on iri = entity
        where entity not in (select entity from suppressed)
            and entity not in (
                select entity from ledger join shape_fields using (kind, field)
                where required and value in (select entity from gone))
        group by entity, g.kind, run""")
