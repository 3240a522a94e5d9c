-- Of an atomic request: the ids that the platform gave to what it created, by their ids in the plan.
alter table steps add column made jsonb;
