-- A row for every day that a source was asked about, so that a day without one is a gap and never a zero.
create table source_metrics (
  connection_id uuid not null references connections,
  dimension text not null,
  day date not null,
  metric text not null,
  side text not null,
  unit text not null,
  currency text,
  additive boolean not null,
  -- The value of each segment. A series that is not broken down has one, named ''.
  segments jsonb not null,
  caveat text,
  primary key (connection_id, dimension, day, metric)
);

create table source_subscriptions (
  connection_id uuid not null references connections,
  id text not null,
  customer_id text not null,
  status text not null,
  currency text not null,
  cadence text not null,
  mrr numeric not null,
  -- What the MRR becomes as discounts run out, soonest first. Null when none will.
  later_mrr jsonb,
  -- Why items are missing from the MRR, one reason an item.
  unpriced text[] not null,
  is_cancelling boolean not null,
  started_on date not null,
  ended_on date,
  primary key (connection_id, id)
);

create table source_payments (
  connection_id uuid not null references connections,
  id text not null,
  kind text not null check (kind in ('payment', 'refund')),
  customer_id text,
  day date not null,
  currency text not null,
  -- What moved: zero for one that failed, is pending or was only authorised.
  amount numeric not null,
  primary key (connection_id, id)
);
create index on source_payments (connection_id, day);
create index on source_payments (connection_id, customer_id);
