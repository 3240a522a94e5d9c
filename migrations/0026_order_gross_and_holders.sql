-- What an order adds to revenue: its total, less gift cards and what was removed before it was paid for.
alter table store_orders add column gross bigint;
update store_orders set gross = total;
alter table store_orders alter column gross set not null;
update source_streams set reread_at = null, place = null where stream = 'orders';

-- Who signed in, where `external_id` names something else, such as a GA4 property.
alter table connections add column holder_id text;
