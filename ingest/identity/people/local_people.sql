-- The people whom bylines can link to. A rejected newcomer is not among them, until their record changes.
-- reads: rows_people, links, earlier_links, verdicts, gone
-- version: content
with turned_down as (
    select entity from verdicts where verdict = 'rejected' and scope = 'new'
    except select entity from links anti join earlier_links using (record, fingerprint))
select iri as entity from rows_people
union select entity from links where kind = 'people' and not waiting
except select entity from gone
except from turned_down
