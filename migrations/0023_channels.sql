create table channels (
  id uuid primary key,
  workspace_id uuid not null references workspaces,
  name text not null,
  kind text not null check (kind in ('slack', 'discord', 'email')),
  -- The web hook's path, or the recipients.
  sealed_secret text not null,
  -- Who gave the target. The channel hears only of the accounts that they reach.
  owner_id uuid not null references users,
  notices text[] not null,
  -- The audit record up to which it has been told of proposals.
  audit_position integer not null,
  -- Set once the service has said that the target is gone. Nothing more is sent until a test passes.
  problem jsonb,
  created_at timestamptz not null
);
create index on channels (workspace_id, id);

-- The outbox, and the record of what became of each message.
create table channel_messages (
  id bigint generated always as identity primary key,
  channel_id uuid not null references channels on delete cascade,
  key text not null,
  message jsonb not null,
  account_ids uuid[] not null,
  -- The proposal that it asks people to decide. It is dropped once that is too late.
  asks_for uuid references proposals,
  status text not null check (status in ('queued', 'delivered', 'failed', 'dropped')),
  attempts integer not null default 0,
  -- Why it waits, or why it was not delivered.
  reason jsonb,
  created_at timestamptz not null,
  -- The earliest time of its next attempt. An attempt under way holds it by moving this on.
  send_at timestamptz not null,
  -- When its workflow should next have shown life. Null once it has ended.
  due_at timestamptz,
  ended_at timestamptz,
  unique (channel_id, key)
);
create index on channel_messages (channel_id, id);
create index on channel_messages (channel_id, send_at) where status = 'queued';
create index on channel_messages (due_at) where due_at is not null;

-- Where a sandbox workspace's messages go, whatever their targets say.
create table channel_simulators (
  workspace_id uuid primary key references workspaces,
  url text not null
);

create table slack_links (
  workspace_id uuid not null references workspaces,
  user_id uuid not null references users,
  team_id text not null,
  slack_user_id text not null,
  slack_name text not null,
  linked_at timestamptz not null,
  primary key (workspace_id, user_id),
  unique (workspace_id, team_id, slack_user_id)
);

-- A code that a signed-in member was shown, to type into Slack.
create table slack_link_codes (
  workspace_id uuid not null references workspaces,
  user_id uuid not null references users,
  code_hash text not null unique,
  expires_at timestamptz not null,
  -- Who typed it. The link is made only when the member confirms that this is them.
  claim jsonb,
  primary key (workspace_id, user_id)
);

-- Signed requests that were acted on, kept for as long as their timestamps would pass.
create table slack_requests (
  signature text primary key,
  expires_at timestamptz not null
);

-- The undo that a proposal's approval also covers.
create table scheduled_reverts (
  proposal_id uuid primary key references proposals,
  revert_id uuid not null unique references proposals
);
