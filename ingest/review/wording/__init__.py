"""Says in a curator's words what each proposal and change does."""

from ingest.review.statuses import OPEN

PROPOSAL_IN_WORDS = """case
    when before is null then field || ': ' || coalesce(after, '')
    when after is null then 'remove ' || field || ': ' || before
    else field || ': ' || before || ' → ' || after
    end"""
OPEN_CHANGES_IN_WORDS = f"""
    select change, string_agg({PROPOSAL_IN_WORDS}, chr(10) order by turn, after, before) as what
    from proposals join review_status using (proposal) where {OPEN} group by change"""
