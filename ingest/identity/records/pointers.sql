-- Every reference from one record to another, by key or by name.
-- reads: key_pointers, mentions
from key_pointers union all select record, field, n, kind, target, label from mentions
