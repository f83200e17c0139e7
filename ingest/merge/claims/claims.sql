-- Every value that a source asserts.
-- reads: given_claims, kept_claims
-- per: root
-- make: view
from given_claims union all from kept_claims
