-- When a source's latest sync was opened, and when it ended.
alter table sources add column opened_at timestamptz, add column finished_at timestamptz;
update sources set opened_at = coalesce(
  (select min(synced_at) from source_streams where connection_id = sources.connection_id),
  (select created_at from connections where id = sources.connection_id));

-- The cursor of a store's sessions has another form. A pass that was under way starts again.
update source_streams set place = null where stream = 'sessions';

-- The sweep reads this column alone.
update signals set delivery_due_at = created_at where delivery_due_at is null;
alter table signals alter column delivery_due_at set default 'epoch', alter column delivery_due_at set not null;

-- All that is kept of an erased event, so that a sender's retry cannot bring it back: a hash of its kind and id.
create table erased_events (
  signal_id uuid not null references signals on delete cascade,
  key_hash bytea not null,
  erased_at timestamptz not null,
  primary key (signal_id, key_hash)
);
