-- A connection whose records are synced: a store, a billing system or an analytics service.
create table sources (
  connection_id uuid primary key references connections,
  time_zone text not null,
  currency text,
  client_id uuid references clients on delete set null,
  -- The sync under way, if any. Every move of it raises `step`, by compare-and-set.
  run jsonb,
  step integer not null default 0,
  -- When that sync should next have shown life.
  due_at timestamptz,
  -- Another was asked for meanwhile.
  run_again boolean not null default false,
  sync_error text
);
create index on sources (due_at) where due_at is not null;

create table source_streams (
  connection_id uuid not null references sources on delete cascade,
  stream text not null,
  -- When the last finished pass began, and the last that read everything.
  synced_at timestamptz,
  reread_at timestamptz,
  -- Null when it reaches back to the beginning.
  covered_from date,
  notes text[] not null default '{}',
  error text,
  -- How far an unfinished pass has come.
  place jsonb,
  primary key (connection_id, stream)
);

-- In every table of records, `seen_at` is when the last pass that listed the record began. Money is in micros.
create table store_orders (
  connection_id uuid not null references sources on delete cascade,
  external_id text not null,
  name text not null,
  placed_at timestamptz not null,
  day date not null,
  currency text not null,
  total bigint not null,
  current_total bigint not null,
  tax bigint not null,
  refunded bigint not null,
  test boolean not null,
  cancelled_at timestamptz,
  financial_status text,
  fulfilment_status text,
  country text,
  line_count integer not null,
  seen_at timestamptz not null,
  primary key (connection_id, external_id)
);
-- The conditions are always true. They keep these indexes out of lookups by id, for which a planner without statistics could choose them.
create index on store_orders (connection_id, day) where day is not null;
create index on store_orders (connection_id, placed_at) include (day, financial_status) where day is not null;

-- These two have no foreign key, whose check for each row would cost more than the insert.
create table store_order_lines (
  connection_id uuid not null,
  order_id text not null,
  external_id text not null,
  product text not null,
  quantity integer not null,
  kept_quantity integer not null,
  sales bigint not null,
  unit_cost bigint,
  primary key (connection_id, order_id, external_id)
);

create table store_refunds (
  connection_id uuid not null,
  order_id text not null,
  external_id text not null,
  refunded_at timestamptz not null,
  day date not null,
  amount bigint not null,
  primary key (connection_id, order_id, external_id)
);
create index on store_refunds (connection_id, day) where day is not null;

-- The days whose orders or refunds have changed since their series were summed.
create table store_stale_days (
  connection_id uuid not null references sources on delete cascade,
  day date not null,
  primary key (connection_id, day)
);

create table source_customers (
  connection_id uuid not null references sources on delete cascade,
  external_id text not null,
  name text,
  email_domain text check (email_domain not like '%@%'),
  country text,
  created_at timestamptz not null,
  order_count integer,
  spent bigint,
  currency text,
  seen_at timestamptz not null,
  primary key (connection_id, external_id)
);
create index on source_customers (connection_id, created_at, external_id);

create table store_products (
  connection_id uuid not null references sources on delete cascade,
  external_id text not null,
  title text not null,
  status text not null,
  type text,
  vendor text,
  currency text not null,
  min_price bigint not null,
  max_price bigint not null,
  inventory integer,
  seen_at timestamptz not null,
  primary key (connection_id, external_id)
);

-- The orders of each day, summed: in all, by country and by product. `segment` is empty for the total.
create table store_days (
  connection_id uuid not null references sources on delete cascade,
  dimension text not null,
  day date not null,
  segment text not null,
  currency text not null,
  orders integer not null default 0,
  gross numeric not null default 0,
  refunded numeric not null default 0,
  order_refunds numeric not null default 0,
  tax numeric not null default 0,
  cost numeric not null default 0,
  units bigint not null default 0,
  units_without_cost bigint not null default 0,
  test_orders integer not null default 0,
  cancelled_orders integer not null default 0,
  cancelled_total numeric not null default 0,
  primary key (connection_id, dimension, day, segment, currency)
);
