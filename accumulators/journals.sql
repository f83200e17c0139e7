-- Periodicals, and the books and proceedings that works appear in.
select iri, title, abbreviation, issn, eissn, type from journals
where iri in (select venue from publications) or iri not in (select iri from publications)
