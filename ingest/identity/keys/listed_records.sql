-- Tonight's records. A kept one goes if its holder has a new key, and a displaced one may stay under a made-up key.
-- reads: delivered_records, displaced_records, key_moves
-- only if: key_moves
-- else: delivered_records
from delivered_records where seen is null or record not in (select record from key_moves)
union all
select now, source, kind, key, place, 0, mapped, seen, fingerprint from displaced_records
