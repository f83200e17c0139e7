-- Apart from meaning.sql, since it needs the table `ancestry`.

-- The same meaning, or one is a coarser form of the other. Null agrees only with null.
-- A macro is copied out at each use, and these are slow to plan, so a list takes both values through one copy.
create or replace macro agree(type, a, b) as case
    when a is null or b is null then a is null and b is null
    when a = b then true
    when type = 'exact' then false
    when list_unique([normal(type, either) for either in [a, b]]) = 1 then
        type <> 'amount' or currencies_fit(split_part(a, ' ', 2), split_part(b, ' ', 2))
    when type = 'doi' then list_unique([doi_series(either) for either in [a, b]]) = 1
    when type = 'date' then starts_with(a, b) or starts_with(b, a)
    when type in ('name', 'label') then [words_fit(two[1], two[2]) for two in [[name_words(n) for n in [a, b]]]][1]
    when type = 'class' then a || ' ' || b in (
        select unnest([class || ' ' || above, above || ' ' || class]) from ancestry)
    else false end;
