-- Each change with its status. One that has nothing but open conflicts and idle proposals is left out.
-- reads: changes, proposals, review_status
select c.*, status
from changes c
join (
    select change,
        case
            when bool_or(status = 'pending') then 'pending'
            when bool_or(status = 'approved') then 'approved'
            when bool_or(status = 'applied') then 'applied'
            when bool_or(status = 'rejected' and not asks) then 'rejected'
            when bool_or(status = 'blocked' and not asks) then 'blocked'
        end as status
    from proposals join review_status using (proposal)
    group by change) using (change)
where status is not null
