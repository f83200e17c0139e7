-- The roots that tonight looks at: those whose inputs have changed, and those whose results were not stored since they
-- left something unresolved. Roots that are tied to them come along.
-- reads: fingerprints, last_fingerprints, last_looked_up_keys, last_unresolved_roots, root_ties
-- version: content
with recursive changed as materialized (
    select coalesce(now.root, before.root) as root, coalesce(now.key, before.key) as key
    from fingerprints now
    full join last_fingerprints before
        on now.root is not distinct from before.root and now.key is not distinct from before.key
    where now.fingerprint is distinct from before.fingerprint),
affected(root) as (
    select root from (
        select root from changed where root is not null
        union all select root from last_looked_up_keys semi join changed using (key)
        union all select root from last_unresolved_roots)
    union
    select t.root from affected a join root_ties t on t.needed = a.root),
complete(root) as (
    from affected
    union
    select needed from complete join root_ties using (root))
from complete
