-- For `why`: the rule behind each outcome that is neither an addition nor plain agreement, with the values concerned.
-- reads: final_outcomes
-- only if: final_outcomes
-- columns: root varchar, kind varchar, entity varchar, field varchar, value_list varchar[], rule varchar
select root, kind, entity, field, list_sort(list_distinct([w, b] || ps)) as value_list, rule
from final_outcomes where rule not in ('agrees', 'only in VIVO')
