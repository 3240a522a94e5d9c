-- One row for each day that was read, with no groups if nothing was clicked: a day without a row is unknown.
-- Terms are only ever read a whole day at a time, and a row for each would cost ten times as much to write and read.
create table search_term_days (
  account_id uuid not null references ad_accounts,
  day date not null,
  read_at timestamptz not null,
  -- JSON, kept as plain text so that it is parsed once.
  groups text not null,
  primary key (account_id, day)
);
