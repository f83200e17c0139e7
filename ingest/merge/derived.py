"""Values that follow from other fields. A shape names its function with `ingest:derive`."""

from ingest.errors import UsageError
from ingest.tables import Tables

# Each gives (entity, value) from `outlook`, which has the values that entities will have once tonight's are in.
DERIVATIONS = {
    "person_label": """
        select entity, concat_ws(', ',
            min(value) filter (field = 'family_name'),
            nullif(concat_ws(' ',
                min(value) filter (field = 'given_name'),
                min(value) filter (field = 'middle_name')), '')) as value
        from outlook where entity in (select entity from wanted where kind = 'people' and field = 'family_name')
        group by entity""",
    "award_label": """
        select entity, prize.label || ' (' || person.label || coalesce(' - ' || left(date, 4), '') || ')' as value
        from (
            select entity,
                min(value) filter (field = 'award') as prize_iri,
                min(value) filter (field = 'person') as person_iri,
                min(value) filter (field = 'date') as date
            from outlook where kind = 'awards' group by entity)
        join names_ahead prize on prize.iri = prize_iri join names_ahead person on person.iri = person_iri""",
    "degree_label": """
        select d.entity, label || ': ' || coalesce(t.name, regexp_extract(d.value, '[^#/]*$')) as value
        from wanted d join outlook p on p.entity = d.entity and p.field = 'person' join names_ahead on iri = p.value
        left join term_names t on term = d.value where d.field = 'degree'""",
    "patent_date": """
        select entity, arg_min(value, field <> 'issued') as value from outlook
        where kind = 'patents' and field in ('issued', 'filed') group by entity""",
}
BORROWING = ("award_label", "degree_label")  # these read other entities


def derive_values(db: Tables) -> None:
    """Adds them to `wanted`. They are weak, but for a person's label, which is one field with the name's parts."""
    fields = db.tuples("""
        select kind, field, derive, type <> 'label' from shape_fields join shape_kinds k using (kind)
        where derive is not null and kind in (select kind from wanted) order by k.turn""")
    for kind, field, function, weak in fields:
        if function not in DERIVATIONS:
            raise UsageError(f"The shape of {kind}: ingest:derive must be one of {', '.join(DERIVATIONS)}.")
        db.run(
            f"""
            insert into wanted
            with outlook as ({_outlook("kind = $kind")}),
            names_ahead as (
                select entity as iri, min(value) as label
                from ({_outlook("kind in ('people', 'prizes') and field in ('label', 'name')")})
                group by entity)
            select kind, entity, owner, $field, '', d.value, source, $weak
            from ({DERIVATIONS[function]}) d join wanted using (entity)
            where kind = $kind and field = 'exists'
                and entity not in (select entity from wanted where field = $field)""",
            kind=kind,
            field=field,
            weak=weak,
        )


def _outlook(condition: str) -> str:
    """A query for the values that entities will have once tonight's are in.

    Production's value stays where it agrees with the wanted one and says more, or where no source has ever given one.
    """
    return f"""
        select kind, entity, field, case
            when w.value is null then if(written, null, p.value)
            when agree(type, w.value, p.value) and adds_nothing(type, w.value, p.value) then p.value
            else w.value end as value
        from (from wanted where {condition}) w
        full join (
            select kind, entity, field, min(value) as value from facts where not abroad and {condition} group by all
        ) p using (kind, entity, field)
        left join (
            select kind, entity, field, bool_or(written) as written from ledger where {condition} group by all
        ) using (kind, entity, field)
        join shape_fields using (kind, field)"""
