-- The fields whose given value cannot be used. One that is `withheld`, an iD that another person has, is not claimed.
-- reads: links, doubtful, second_claims
-- slice: root
select entity as root, record, field, withheld
from (select record, field, false as withheld from doubtful union select record, 'orcid', true from second_claims)
join links using (record)
