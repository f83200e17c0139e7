"""Records and production's entities in the columns that the matcher takes."""

from ingest.model.shapes.model import Kind
from ingest.model.shipped import accumulator_queries
from ingest.pipeline.tables import Tables, named, quoted

SHIPPED_IDENTIFIERS = ("orcid", "scopus_id", "researcher_id", "era_commons_id")
PERSON_IDENTIFIERS = """
    [ 'Scopus id:' || v for v in scopus_id ] || [ 'ResearcherID:' || v for v in researcher_id ]
    || [ 'eRA Commons id:' || v for v in [era_commons_id] if v is not null ] as identifiers"""

# For each kind: the matcher's columns from a record's row, and from the kind's accumulator.
RECORDS = {
    "people": f"""
        select * exclude (scopus_id, researcher_id, era_commons_id), {PERSON_IDENTIFIERS} from record_rows left join (
            select p.target as record, list(distinct entity order by entity) as units
            from pointers p join pointers o using (record) join linked l on l.record = o.target
            where p.field = 'person' and o.field = 'organization' and record in (select record from records
                where kind = 'positions')
            group by p.target) using (record)""",
    "organizations": """
        select s.* exclude (parent), [abbreviation] as acronyms, 'true' as whole, c.value as parent,
            s.parent as parent_id
        from record_rows s left join pointers p on p.record = s.record and p.field = 'parent'
        left join cells_to_resolve c on c.record = p.target and c.field = 'name'""",
    "journals": "select record, title, issn || eissn as issn, [abbreviation] as abbreviations from record_rows",
    "publications": """
        select record, source, title, regexp_extract(type, '[^#/]*$') as type, authors, venue_title as venue,
            left(date, 4) as year, volume, issue, nullif(concat_ws('-', first_page, last_page), '') as pages, doi, pmid
        from record_rows join records_to_resolve using (record) left join (
            select record, list(name order by n) as authors from (
                select record, n, concat_ws(', ', any_value(value) filter (detail = 'family_name'),
                    any_value(value) filter (detail = 'given_name'), any_value(value) filter (detail = 'group')) as name
                from cells semi join record_rows using (record)
                where field = 'authors' and detail in ('family_name', 'given_name', 'group') group by all)
            group by record) using (record)
        left join (select record, value as venue_title from cells where field = 'venue' and detail = 'title')
            using (record)""",
    "grants": """
        select record, title, funder as funder_id, funder_name as funder, award_number, local_number as local_id,
            start, "end",
            investigators
        from record_rows left join (
            select p.record, min(value) as funder_name from pointers p join cells_to_resolve c on c.record = target
            where p.field = 'funder' and c.field = 'name' group by all) using (record)
        left join (
            select p.record, list(entity order by entity) as investigators from pointers p
            join linked l on l.record = target
            where p.kind = 'people' group by all) using (record)""",
}
PRODUCTION = {
    "people": f"""
        select iri as id, name, given_name, middle_name, family_name, orcid, title, units, {PERSON_IDENTIFIERS},
            unnest([email] || other_emails) as email
        from known_people
        union all by name
        select entity as id, * exclude (entity) from earlier_names""",
    "organizations": (
        "select iri as id, name, [abbreviation] as acronyms, ror, parent, parent_id from known_organizations"
    ),
    "journals": "select iri as id, title, issn || eissn as issn, [abbreviation] as abbreviations from rows_journals",
    "publications": (
        "select iri as id, * exclude (iri) replace (regexp_extract(type, '[^#/]*$') as type) from known_publications"
    ),
    "grants": "select iri as id, local_number as local_id, * exclude (iri, local_number) from known_grants",
}


def author_lists(works: str) -> str:
    """A query for (iri, authors) of just some works. A filter on the accumulator would still make every list."""
    return f"""
        with publications as (from rows_publications where iri in ({works})),
        authorships as (from rows_authorships where work in ({works})),
        people as (from rows_people), organizations as (from rows_organizations), journals as (from rows_journals)
        select iri, authors from (\n{accumulator_queries()["publications"]}\n)"""


def works_in_full(ids: str) -> str:
    """Gives back to some works in `known` the authors that `production_outlines` left out."""
    return f"""
        select k.* replace (coalesce(k.authors, l.authors) as authors)
        from known k left join ({author_lists(ids)}) l on iri = id where id in ({ids})"""


def make_record_rows(db: Tables, kind: Kind, records: str) -> None:
    """Makes `record_rows`: a row for each of the records, a column for each field. References hold entities."""
    fields = {name: field.many for name, field in kind.fields.items()}
    if kind.name == "people":
        fields |= dict.fromkeys(db.column("select distinct field from cells where starts_with(field, 'extra_')"), False)
    columns = [
        f"coalesce(list_sort(list(value) filter (field = {quoted(name)})), []) as {named(name)}"
        if many
        else f"min(value) filter (field = {quoted(name)}) as {named(name)}"
        for name, many in fields.items()
    ]
    db.make(
        "record_rows",
        f"""
        select record, {", ".join(columns)} from (select record from {records}) left join (
            select record, field, value from cells_to_resolve where detail = '' and value is not null
            union all
            select record, field, entity from referred_so_far) using (record)
        group by record""",
    )


def record_profiles(kind: Kind) -> str:
    return _with_own_identifiers(kind, RECORDS.get(kind.name, "from record_rows"), "record_rows", "record", "record")


def production_profiles(kind: Kind) -> str:
    profiles = PRODUCTION.get(kind.name, f"select iri as id, * exclude (iri) from rows_{kind.name}")
    return _with_other_names(kind, _with_own_identifiers(kind, profiles, f"rows_{kind.name}", "iri", "id"))


def other_names_sql(facts: str) -> str:
    """A query for the names that production gives its entities in other languages than the site's."""
    return f"""
        select distinct kind, entity, value as name from {facts} join shape_kinds using (kind)
        where other_language and value is not null and joins = [] and part_of is null
            and field = if(kind = 'people', 'label', label_field)"""


def _with_other_names(kind: Kind, profiles: str) -> str:
    """A name in another language is an organisation's alias, and a further row for anything else."""
    names = f"select entity as id, name as other_name from other_names where kind = {quoted(kind.name)}"
    if kind.name == "organizations":
        aliases = f"select id, list(other_name order by other_name) as aliases from ({names}) group by id"
        return f"from ({profiles}) left join ({aliases}) using (id)"
    if kind.joins or (kind.label_field not in kind.fields and kind.name != "people"):
        return profiles
    cleared = ", null as given_name, null as middle_name, null as family_name" * (kind.name == "people")
    return f"""
        with profiles as not materialized ({profiles})
        from profiles union all
        select p.* replace (other_name as {named(kind.label_field)}{cleared})
        from profiles p join ({names}) using (id)"""


def _with_own_identifiers(kind: Kind, profiles: str, rows: str, key: str, profile_key: str) -> str:
    """Adds to people's `identifiers` those that the site's shapes declare. Letter case does not tell people apart."""
    own = [kind.fields[name] for name in kind.identifiers if name in kind.fields and name not in SHIPPED_IDENTIFIERS]
    if kind.name != "people" or not own:
        return profiles
    lists = ", ".join(
        f"[{quoted(field.name + ':')} || lower(v) "
        f"for v in {named(field.name) if field.many else f'[{named(field.name)}]'} if v is not null]"
        for field in own
    )
    return f"""
        select p.* replace (list_concat(identifiers, own.items) as identifiers) from ({profiles}) p
        left join (select {key} as holder, flatten([{lists}]) as items from {rows}) own on holder = p.{profile_key}"""


def production_outlines(kind: Kind) -> str:
    """The profiles, but for works without their authors, which only candidates need."""
    profiles = production_profiles(kind)
    return f"select * exclude (authors) from ({profiles})" if kind.name == "publications" else profiles
