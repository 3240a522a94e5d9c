-- What a person proposes in the console is recorded against a credential of theirs that has no token.
create unique index credentials_of_console on credentials (workspace_id, user_id) where kind = 'console' and revoked_at is null;

-- The inbox lists and counts the few open proposals among many closed ones.
create index proposals_by_status on proposals (workspace_id, status, created_at desc);

create index proposals_that_launch on proposals (workspace_id, created_at desc) where plan ?| array['launch', 'build'];
create index on launcher_batches (workspace_id, created_at desc);

-- An image or video that a person uploaded, kept until it has gone to the ad account.
create table uploaded_files (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references workspaces,
  size_bytes bigint not null,
  created_at timestamptz not null
);

-- In parts, so that neither taking a file nor sending it holds it in memory.
create table uploaded_parts (
  file_id uuid not null references uploaded_files on delete cascade,
  position integer not null,
  content bytea not null,
  primary key (file_id, position)
);
alter table uploaded_parts alter content set storage external;
