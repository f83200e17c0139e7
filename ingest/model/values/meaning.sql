-- How cleaned values compare. `type` is a name in VALUE_TYPES.

-- "en" takes in "en-US", and the other way round. "en-GB" does not.
create or replace macro in_language(tag, language) as
    starts_with(tag || '-', language || '-') or starts_with(language, tag || '-');

-- VIVO finds an account's profile only by the very text, untagged or tagged "en". Any other literal gets a remark.
create or replace macro remark_on(term, tidied) as case
    when literal_suffix(term) like '@%' and lower(literal_suffix(term)) <> '@en'
        then ' [tagged ' || lower(literal_suffix(term)[2:]) || ']'
    when lexical(term) <> tidied then ' [with stray spaces]'
    else '' end;

create or replace macro bare(v) as regexp_replace(v, ' \[(tagged \S+|with stray spaces)\]$', '');

-- The words of a `formatted` value, whose tags are spelled as markup.py leaves them.
create or replace macro unformatted(v) as replace(replace(trim(regexp_replace(
    regexp_replace(v, '</?(a|a href="[^"]*"|i|em|cite|strong|b|u|su[bp])>', '', 'g'),
    '( ?</?(p|br|[uo]l|li)> ?)+', ' ', 'g')), '&lt;', '<'), '&amp;', '&');

-- A DOI without its version. A last number is a version only in these registrars' patterns: elsewhere it is as likely
-- an article, a chapter or a figure.
create or replace macro unversioned(doi) as if(
    regexp_full_match(doi, '10\.('
        || '\d+/.*(figshare.*|[a-z]\.\d{5,8})\.v\d{1,3}'  -- figshare, also under its customers' prefixes
        || '|(20944|26434|21203|22541|36227|17504|1099|3886|12688)/.+[./-]v\d\d?'  -- Preprints.org, ChemRxiv and others
        || '|(48550/arxiv\..+|7287/peerj\.preprints\.\d*|3886/e\d*|(1101|64898)/[\d.]{5,})\dv\d\d?'
        || '|\d+/osf\.io/\w+_v\d\d?'
        || '|(12688/[a-z0-9]+\.\d+|7554/elife\.\d+|(17632/|32388/|5061/dryad\.)\w+)\.[1-9]\d?'  -- F1000, Mendeley, Qeios
        || '|1002/14651858\.\w+\.pub\d\d?)'),  -- Cochrane
    regexp_replace(doi, '(\.pub|[._/-]?v|\.)\d+$', ''), doi);

-- Zenodo, and the other repositories that run InvenioRDM, give each version a DOI of its own.
create or replace macro has_unrelated_versions(doi) as
    regexp_full_match(doi, '10\.(5281/zenodo\.\d+|\d+/[0-9a-z]{5}-[0-9a-z]{3}\d\d)');

-- What two DOIs have in common if they may be versions of one deposit. Only the works' titles and authors can tell.
create or replace macro doi_series(doi) as
    if(has_unrelated_versions(doi), split_part(doi, '/', 1), regexp_replace(unversioned(doi), '[._/-]v\d\d?$', ''));

-- Within a series, least for the DOI of all versions, and then for the newest. Zenodo numbers the former first.
create or replace macro version_order(doi) as case
    when starts_with(doi, '10.5281/zenodo.') then try_cast(doi[16:] as bigint)
    when has_unrelated_versions(doi) or doi = doi_series(doi) then -1000
    else -try_cast(regexp_extract(doi, '\d+$') as bigint) end;

-- Values with the same meaning have the same normal form.
create or replace macro normal(type, v) as case
    when type in ('text', 'prose', 'formatted', 'name', 'surname', 'label')
        then gist(if(type = 'formatted', unformatted(v), v))
    when type in ('code', 'email', 'pmcid') then lower(v)
    when type = 'phone' then regexp_replace(v, '\D', '', 'g')
    when type = 'url' then regexp_replace(lower(v), '^https?://|/$', '', 'g')
    when type = 'amount' then split_part(v, ' ', 1)
    when type = 'exact' then bare(v)
    else v end;

-- "PR" is two initials; "Pr" is a name.
create or replace macro name_words(v) as string_split(
    fold(case when regexp_full_match(v, '[A-Z]{2,3}') then regexp_replace(v, '(.)', '\1 ', 'g') else v end), ' ');

-- Word by word, the same or an initial. Either side may have further words.
create or replace macro words_fit(a, b) as coalesce(list_bool_and(list_transform(list_zip(a, b), lambda pair:
    pair[1] is null or pair[2] is null or pair[1] = pair[2] or pair[1] = pair[2][1] or pair[2] = pair[1][1])), false);

create or replace macro names_agree(a, b) as words_fit(name_words(a), name_words(b));

-- An amount without a sign may be in any currency, and one with "$" in any dollar or peso.
create or replace macro is_sign_of(sign, currency) as regexp_full_match(sign || ' ' || currency,
    ' .*|€ EUR|£ (GBP|EGP)|¥ (JPY|CNY)|\$ (..D|ARS|CLP|COP|MXN|.+\$)|US\$ USD|CA?\$ CAD|AU?\$ AUD|NZ\$ NZD|HK\$ HKD|R\$ BRL');

create or replace macro currencies_fit(a, b) as a = b or is_sign_of(a, b) or is_sign_of(b, a);

create or replace macro name_detail(v) as
    [length(replace(fold(v), ' ', '')), (not is_ascii(replace(v, '’', '')))::int,
        (v <> upper(v) and v <> lower(v))::int];

-- Of two values that agree: does the first say nothing that the second does not say as well or better?
create or replace macro adds_nothing(type, a, b) as case
    when type = 'date' then length(a) <= length(b)
    when type in ('name', 'surname', 'label') then
        name_detail(a) < name_detail(b) or replace(a, '’', '''') = replace(b, '’', '''')
    when type = 'email' then true
    when type = 'doi' then not has_unrelated_versions(a)  -- there, another DOI may be a correction
        and [two[1] >= two[2] for two in [[version_order(either) for either in [a, b]]]][1]
    else false end;

-- Could these be one name, respelled, shortened or doubled by marriage?
create or replace macro names_alike(a, b) as coalesce(
    names_agree(a, b) or jaro_winkler_similarity(fold(a), fold(b)) >= 0.88
    or list_has_any([w for w in string_split(fold(a), ' ') if length(w) > 3], string_split(fold(b), ' ')), false);

-- What tells the values of one field apart: nothing in a one-value field, their meaning in a many-value field.
create or replace macro item_of(many, type, v) as case when many then normal(type, v) else '' end;

-- What a curator calls a field.
create or replace macro field_words(name) as case
    when name in ('doi', 'pmid', 'pmcid', 'issn', 'eissn', 'isbn10', 'isbn13', 'ror') then upper(name)
    when name = 'orcid' then 'ORCID iD'
    when name = 'email' then 'e-mail'
    when name = 'urls' then 'web page'
    else replace(name, '_', ' ') end;

-- A value as a curator sees it. `label` is that of the entity, if it refers to one.
create or replace macro shown(type, value, label) as case type
    when 'orcid' then regexp_extract(value, '[^/]*$')
    when 'formatted' then unformatted(value)
    else coalesce(label, value) end;

create or replace macro question_id(text) as 'q' || left(md5(text), 10);

-- The same family name, or one part of a compound one.
create or replace macro same_family(a, b) as coalesce(replace(fold(a), ' ', '') = replace(fold(b), ' ', '')
    or list_has_any([w for w in string_split(fold(a), ' ') if length(w) > 3], string_split(fold(b), ' ')), false);

-- Could a byline be this person's name, with no slip in it?
create or replace macro is_same_name(family, given, their_family, their_given) as
    same_family(family, their_family) and (given is null or their_given is null or names_agree(given, their_given));

-- It changes with all that tells of a byline's person but the name.
create or replace macro byline_fingerprint(orcid, email, affiliation, guessed_orcid) as
    digest(concat_ws('|', orcid, email, affiliation, guessed_orcid));
