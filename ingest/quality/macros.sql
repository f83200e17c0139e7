-- Text that stands in for a missing value. Null, Na and None are also names, so names are held to less.
create or replace macro is_placeholder(v) as strlen(v) <= 20 and regexp_full_match(v,
    '(?i)null|\\n|#?n/a|n\.a\.?|na|nan|nil|none|unknown|undefined|tb[ad]|not (available|applicable)|x{3,}|[-?.*_]+'
    || '|#(ref!|value!|name\?)|9{5,}|0{5,}|\(?(999\W*999\W*9999|000\W*000\W*0000|123\W*456\W*7890)'
    || '|1900-01-01|1899-12-3[01]|(none|no-?e?mail|unknown|test)@.*');

create or replace macro is_name_placeholder(v) as lower(v) not in ('na', 'nan', 'nil', 'none', 'null') or v = 'NULL';

-- The check behind a finding. Stages that know of no rules leave `rule` empty.
create or replace macro check_of(rule, level, field, value, problem) as coalesce(rule, case
    when level = 'unresolved' then if(starts_with(problem, 'it waits '), 'waiting', 'reference')
    when level = 'refused' then if(starts_with(problem, 'another '), 'unique', 'type')
    when level = 'rejected' then case
        when field is null then 'unreadable' when value is null then 'required' else 'reference' end
    else level end);

-- The metric that a check counts against. Missing values are counted from the cells.
create or replace macro metric_of(rule) as case
    when rule in ('type', 'pattern', 'range', 'allowed', 'placeholder', 'markup', 'number', 'future', 'edited',
        'overridden') then 'correctness'
    when rule in ('unique', 'reference', 'sql', 'order', 'repeated', 'conflict', 'duplicate', 'cycle')
        then 'consistency' end;

-- What is wrong at the source, as against what we did on purpose.
create or replace macro is_fault(level) as level not in ('skipped', 'cleaned', 'filled', 'unreachable');
