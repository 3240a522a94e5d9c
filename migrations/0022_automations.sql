create table automations (
  id uuid primary key,
  workspace_id uuid not null references workspaces,
  revision integer not null,
  -- The first of its times that has had no run. Null while it is disabled.
  next_run_at timestamptz,
  created_at timestamptz not null,
  -- Its revisions and runs stay, since they explain proposals.
  deleted_at timestamptz
);
create index on automations (workspace_id, created_at);

create table automation_revisions (
  automation_id uuid not null references automations,
  revision integer not null,
  name text not null,
  -- Not jsonb, which would reorder what its author wrote.
  definition json not null,
  -- Null for every account of the workspace.
  account_ids uuid[],
  author_id uuid not null references users,
  credential_id uuid not null references credentials,
  saved_at timestamptz not null,
  primary key (automation_id, revision)
);

create table automation_runs (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references workspaces,
  automation_id uuid not null,
  revision integer not null,
  -- One of these two is set.
  scheduled_for timestamptz,
  requested_by uuid references users,
  status text not null,
  detail text,
  sources json not null default '[]',
  -- An outcome commits with its step's effect, by compare-and-set on how many there are.
  steps json not null default '[]',
  created_at timestamptz not null,
  -- When its workflow should next have shown life. Null once it has finished.
  due_at timestamptz,
  finished_at timestamptz,
  foreign key (automation_id, revision) references automation_revisions
);
create unique index automation_runs_one_at_a_time on automation_runs (automation_id) where finished_at is null;
create index on automation_runs (automation_id, created_at desc);
create index on automation_runs (workspace_id, created_at desc);
create index on automation_runs (due_at) where due_at is not null;

-- When something was last proposed for, or last reported.
create table automation_cooldowns (
  workspace_id uuid not null references workspaces,
  topic text not null,
  subject text not null,
  at timestamptz not null,
  proposal_id uuid references proposals,
  primary key (workspace_id, topic, subject)
);

create table model_usage (
  workspace_id uuid not null references workspaces,
  -- In UTC.
  day date not null,
  requests integer not null,
  tokens integer not null,
  primary key (workspace_id, day)
);
