-- Units, funders, publishers and committees, each with its parent.
select o.iri, o.name, o.abbreviation, o.type, o.ror, o.parent as parent_id, p.name as parent
from organizations o left join organizations p on p.iri = o.parent
