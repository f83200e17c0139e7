-- The stirred keys of the kinds that have names of their own.
-- reads: stirred_keys, shape_kinds
-- only if: stirred_keys
-- else: stirred_keys
-- version: content
from stirred_keys where kind in (select kind from shape_kinds where joins = [])
