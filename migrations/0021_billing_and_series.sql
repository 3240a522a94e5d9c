-- A row for every day that a source was asked about, so that a day without one is a gap and never a zero.
create table source_metrics (
  connection_id uuid not null references sources on delete cascade,
  dimension text not null,
  day date not null,
  metric text not null,
  side text not null,
  unit text not null,
  currency text,
  additive boolean not null,
  -- The value of each segment. A series that is not broken down has one, named ''.
  segments json not null,
  caveat text,
  -- The day was not over when it was read.
  partial boolean not null,
  primary key (connection_id, dimension, day, metric)
);

create table source_subscriptions (
  connection_id uuid not null references sources on delete cascade,
  external_id text not null,
  customer_id text not null,
  status text not null,
  currency text not null,
  cadence text not null,
  mrr bigint not null,
  -- What the MRR becomes as discounts run out, soonest first. Null when none will.
  later_mrr jsonb,
  -- Why items are missing from the MRR, one reason an item.
  unpriced text[] not null,
  is_cancelling boolean not null,
  started_on date not null,
  ended_on date,
  seen_at timestamptz not null,
  primary key (connection_id, external_id)
);

create table source_payments (
  connection_id uuid not null references sources on delete cascade,
  external_id text not null,
  kind text not null check (kind in ('payment', 'refund')),
  customer_id text,
  day date not null,
  currency text not null,
  -- What moved: zero for one that failed, is pending or was only authorised.
  amount bigint not null,
  seen_at timestamptz not null,
  primary key (connection_id, external_id)
);
create index on source_payments (connection_id, customer_id);

-- Those that moved money, summed as they are written.
create table source_payment_days (
  connection_id uuid not null references sources on delete cascade,
  day date not null,
  currency text not null,
  kind text not null,
  count integer not null,
  amount numeric not null,
  primary key (connection_id, day, currency, kind)
);
