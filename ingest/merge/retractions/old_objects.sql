-- The old values that are nodes of their own, such as an ORCID iD.
-- reads: old_facts, shape_fields
select proposal, term, object_class from old_facts join shape_fields using (kind, field) where object_class is not null
