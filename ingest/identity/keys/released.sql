-- A row for each time that a holder has left a key, so that the key's next holder gets an IRI of its own.
-- reads: last_released, key_moves
-- only if: key_moves
-- else: last_released
from last_released union all select record, entity from key_moves
