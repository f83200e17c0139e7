"""Values that follow from other fields. A shape names its function with `ingest:derive`."""

from ingest.errors import UsageError
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables

# Each gives (entity, value) from `outlook`, the values that the kind's entities will have once tonight's are in, and
# from `names_ahead`, the same for the names of what they refer to.
DERIVATIONS = {
    "person_label": """
        select entity, concat_ws(', ',
            min(value) filter (field = 'family_name'),
            nullif(concat_ws(' ',
                min(value) filter (field = 'given_name'),
                min(value) filter (field = 'middle_name')), '')) as value
        from outlook where entity in (select entity from chosen_values where kind = $kind and field = 'family_name')
        group by entity""",
    "award_label": """
        select entity, prize.label || ' (' || person.label || coalesce(' - ' || left(date, 4), '') || ')' as value
        from (
            select entity,
                min(value) filter (field = 'award') as prize_iri,
                min(value) filter (field = 'person') as person_iri,
                min(value) filter (field = 'date') as date
            from outlook group by entity)
        join names_ahead prize on prize.iri = prize_iri join names_ahead person on person.iri = person_iri""",
    "degree_label": """
        select d.entity, label || ': ' || coalesce(t.name, regexp_extract(d.value, '[^#/]*$')) as value
        from chosen_values d join outlook p on p.entity = d.entity and p.field = 'person'
        join names_ahead on iri = p.value
        left join term_names t on term = d.value where d.field = 'degree'""",
    "patent_date": """
        select entity, arg_min(value, field <> 'issued') as value from outlook
        where field in ('issued', 'filed') group by entity""",
}
NAMES_AHEAD = "field in ('label', 'name') and kind in (select target from shape_targets where kind = $kind)"


@step(
    reads="chosen_values facts ledger shape_fields shape_kinds shape_targets term_names ancestry",
    makes="derived_values",
    per_root=True,
)
def derive_values(db: Tables) -> None:
    """They only fill gaps, but for a person's label, which is one field with the name's parts."""
    db.make("derived_values", "from chosen_values limit 0")
    fields = db.tuples("""
        select kind, field, derive, type <> 'label' from shape_fields join shape_kinds k using (kind)
        where derive is not null and kind in (select kind from chosen_values) order by k.turn""")
    for kind, field, function, fill_only in fields:
        if function not in DERIVATIONS:
            raise UsageError(f"The shape of {kind}: ingest:derive must be one of {', '.join(DERIVATIONS)}.")
        names = f"select entity as iri, min(value) as label from ({_outlook(NAMES_AHEAD)}) group by entity"
        borrowed = f", names_ahead as ({names})" * ("names_ahead" in DERIVATIONS[function])
        db.run(
            f"""
            insert into derived_values
            with outlook as ({_outlook("kind = $kind")}) {borrowed}
            select kind, entity, root, $field, '', d.value, source, $fill_only
            from ({DERIVATIONS[function]}) d join chosen_values using (entity)
            where kind = $kind and field = 'exists'
                and entity not in (select entity from chosen_values where field = $field)""",
            kind=kind,
            field=field,
            fill_only=fill_only,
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
        from (from (from chosen_values union all from derived_values) where {condition}) w
        full join (
            select kind, entity, field, min(value) as value from facts where not other_language and {condition}
            group by all
        ) p using (kind, entity, field)
        left join (
            select kind, entity, field, bool_or(written) as written from ledger where {condition} group by all
        ) using (kind, entity, field)
        join shape_fields using (kind, field)"""
