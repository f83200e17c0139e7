-- Those of them that an operator has let through.
-- reads: risky, accepted_sources, last_accepted
-- only if: risky
-- columns: proposal bigint
select distinct proposal from risky where source in (from accepted_sources) or proposal in (from last_accepted)
