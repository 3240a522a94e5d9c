-- What a person proposes in the console is recorded against a credential of theirs that has no token.
create unique index credentials_of_console on credentials (workspace_id, user_id) where kind = 'console' and revoked_at is null;

-- The inbox lists and counts the few open proposals among many closed ones.
create index proposals_by_status on proposals (workspace_id, status, created_at desc);
