-- Set when a person resumes after a restore. Until then, automatic mode approves nothing.
alter table installation add ask_until timestamptz;
