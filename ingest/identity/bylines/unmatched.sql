-- The bylines for the matcher.
-- reads: aligned_bylines, kept_author_links, byline_answers
-- per: root
from aligned_bylines anti join kept_author_links using (byline)
where open and not collective and claimants is null
    and byline not in (select byline from byline_answers where answer = 'new')
