-- meaning(term) is the same text for any two spellings of one value. An ill-formed value equals only itself.

create or replace macro xsd_type(term) as regexp_extract(term, '"\^\^<http://www\.w3\.org/2001/XMLSchema#(\w+)>$', 1);

-- Works on digits, so that no size of number is rounded.
create or replace macro plain_number(t) as regexp_replace(regexp_replace(regexp_replace(
    t, '^\+?(-?)0*', '\1'), '(\.\d*[1-9])0*$|\.0*$', '\1'), '^-?$', '0');

-- A time with no zone equals no time that has one.
create or replace macro plain_time(t) as
    try_cast(regexp_replace(t, '\.\d+', '') as timestamptz)::varchar
    || rtrim(regexp_extract(t, '\.\d+'), '.0') || case when regexp_matches(t, '(Z|[+-]\d\d:\d\d)$') then 'Z'
        else '' end;

create or replace macro typed_meaning(t, type) as case
    when regexp_full_match(type,
        'int|long|short|byte|unsigned(Int|Long|Short|Byte)|integer|(non)?([pP]ositive|[nN]egative)Integer')
        and regexp_full_match(t, '[+-]?\d+') or type = 'decimal' and regexp_full_match(t, '[+-]?(\d+\.?\d*|\.\d+)')
        then 'number ' || plain_number(t)
    when type in ('double', 'float') and regexp_full_match(t, '[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?')
        then type || ' ' || try_cast(t as double)
    when type = 'boolean' and t in ('true', '1', 'false', '0') then 'boolean ' || (t in ('true', '1'))
    when type in ('dateTime', 'dateTimeStamp')
        and regexp_full_match(t, '\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?')
            then 'time ' || plain_time(t)
    end;

create or replace macro meaning(term) as case
    when not is_literal(term) or ends_with(term, '"') then term
    when ends_with(term, '>') then coalesce('"' || typed_meaning(trim(lexical(term)), xsd_type(term)), term)
    else left(term, -length(literal_suffix(term))) || lower(literal_suffix(term)) end;
