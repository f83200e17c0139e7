-- Functions on text and RDF terms that all stages share.
-- In tables an IRI is bare, a blank node begins with _: and a literal is spelled as in N-Triples.

create macro is_ascii(t) as strlen(t) = length(t);

-- Text as it is stored: composed, on one line, with no character that XML forbids. Empty is null.
create macro tidy(t) as case
    when regexp_full_match(t, '[!-~]+( [!-~]+)*') then t
    else nullif(trim(regexp_replace(
        nfc_normalize(regexp_replace(t,
            '[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\x{ad}\x{200b}\x{feff}\x{fffe}\x{ffff}]', '', 'g')),
        '[\s\p{Z}\x85]+', ' ', 'g')), '') end;

-- strip_accents also takes vowels, tones and voicing from Thaana, kana and the scripts of South and South-East Asia.
create macro spared_scripts() as '\x{780}-\x{7bf}\x{900}-\x{1aaf}\x{1b00}-\x{1c4f}\x{3040}-\x{30ff}\x{a800}-\x{abff}';

create macro unaccented(t) as list_aggregate(list_transform(
    regexp_extract_all(t, concat('[', spared_scripts(), ']+|[^', spared_scripts(), ']+')),
    lambda stretch: if(regexp_matches(stretch, concat('^[', spared_scripts(), ']')),
        nfc_normalize(stretch), strip_accents(stretch))), 'string_agg', '');

-- Text as it is compared: lower case, no accents, words of letters and digits. Empty is null.
-- Punctuation is listed by range, since compiling \p{L} takes milliseconds at each use.
-- A lone space is not matched, since each replacement costs more than the search.
create macro fold(t) as nullif(trim(case
    when is_ascii(t) then regexp_replace(replace(lower(t), '''', ''), ' [^a-z0-9]+|[^a-z0-9 ][^a-z0-9]*', ' ', 'g')
    else regexp_replace(replace(replace(replace(
        translate(unaccented(lower(t)), 'øłđðıħ''’ʼ‘´', 'olddih'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'),
        '[\x00-/:-`{-\xbf×÷\x{2000}-\x{2bff}\x{3000}-\x{3004}\x{3008}-\x{3020}\x{ff01}-\x{ff0f}،؛؟।・：；？]+', ' ',
            'g') end), '');

-- The same, but C, C++ and C# stay apart, and text of marks alone stays as it is.
create macro gist(t) as coalesce(fold(replace(replace(t, '+', ' plus '), '#', ' sharp ')), t);

-- A repeatable id for the text: unlike hash(), the same in every DuckDB release.
create macro digest(t) as (md5_number_lower(t) >> 1)::bigint;

-- Faster, for comparing within one release. hash() alone misses many changes that fall on every eighth byte.
create macro quick_hash(t) as hash(t, '1234' || t);

-- The IRI that we give a node of an entity, such as its name or its date.
create macro own_node(entity, node_name) as entity || '-' || replace(node_name, '_', '');

-- A node that holds one value of many has a `tag`. The empty node_name is the entity itself.
create macro target_name(entity, node_name, tag) as if(node_name = '', entity, own_node(entity, node_name) || tag);

create macro value_tag(value) as '-' || left(md5(value), 8);

create macro is_literal(term) as starts_with(term, '"');

create macro is_iri(term) as not (is_literal(term) or starts_with(term, '_:'));

create macro spelled(term) as if(is_iri(term), concat('<', term, '>'), term);

-- A sloppy IRI is written with the escapes that the grammar demands.
create macro escaped(term) as case
    when is_literal(term) or not regexp_matches(term, '[\x00-\x20<>"{}|^`\\]') then term
    else array_to_string([
        case when regexp_matches(c, '[\x00-\x20<>"{}|^`\\]') then printf('\u%04X', unicode(c)) else c end
        for c in string_split(term, '')], '') end;

-- One concat copies each term once. A chain of || would take three times as long.
create macro terms_then(s, p, o, rest) as concat(
    if(is_iri(s), '<', ''), s, if(is_iri(s), '> <', ' <'), p, if(is_iri(o), '> <', '> '), o, if(is_iri(o), '>', ''),
        rest);

create macro statement(s, p, o) as terms_then(s, p, o, ' .');

create macro quad(s, p, o, g) as terms_then(s, p, o, if(g = '', ' .', concat(' ', spelled(g), ' .')));

create macro literal(t) as
    '"' || replace(replace(replace(replace(t, '\', '\\'), '"', '\"'), chr(10), '\n'), chr(13), '\r') || '"';

-- What follows a literal's closing quote: nothing, @tag or ^^<datatype>.
create macro literal_suffix(term) as case when ends_with(term, '"') then '' else regexp_extract(term, '[^"]*$') end;

-- A literal's text. Terms in tables escape only \, ", line feed and carriage return.
create macro lexical(term) as case
    when not contains(term, '\') then split_part(term, '"', 2)
    else array_to_string(list_transform(
        string_split(regexp_extract(term, '(?s)^"(.*)"[^"]*$', 1), '\\'),
        lambda piece: replace(replace(replace(piece, '\"', '"'), '\n', chr(10)), '\r', chr(13))), '\') end;

-- A term as a store may give it back: xsd:int as xsd:integer, and a tag in another case.
create macro same_term(term) as case
    when not is_literal(term) or ends_with(term, '"') then term
    when ends_with(term, '#int>') then left(term, -1) || 'eger>'
    when ends_with(term, '>') then term
    else regexp_replace(term, '[^"]*$', '') || lower(literal_suffix(term)) end;
