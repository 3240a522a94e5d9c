-- Set from a restore until a person resumes. Nothing is written to any ad account meanwhile.
alter table installation add if not exists restored_at timestamptz;

-- Set if it was open in a database that was then restored. None of its steps is ever sent.
alter table proposals add voided_at timestamptz;
create index proposals_voided on proposals (voided_at) where voided_at is not null;
create index proposals_uncertain on proposals (created_at) where status = 'uncertain';

create index audit_restores on audit_records (workspace_id, at) where kind like 'restore.%';

create index on operations using brin (created_at);
