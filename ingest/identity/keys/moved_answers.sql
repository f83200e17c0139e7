-- The answers that have followed their holders to other keys. To say that a key has passed on speaks of the newcomer.
-- reads: last_moved_answers, recalled_answers, key_moves
-- only if: key_moves
-- else: last_moved_answers
with moving as (
    select id, now as record from recalled_answers join key_moves on subject = record::varchar
    where type in ('match', 'identifier', 'split') or (type = 'reused' and (answer = 'same' or not recent)))
from moving union all from last_moved_answers anti join moving using (id)
