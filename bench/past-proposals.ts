import pg from 'pg';
import type { Product } from './product.js';

const DAYS = 365;

/**
 * Copies a landed proposal, with its decision and step, into a year of history across the accounts.
 * One in ten is declined instead, and one in a thousand still waits.
 */
export async function storePastProposals(
  { databaseUrl, accounts }: Product,
  actionId: string,
  count: number,
): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client.query(
    `create temporary table copies as
     select gen_random_uuid() as id, ($1::uuid[])[1 + number % cardinality($1::uuid[])] as account_id,
       now() - number * interval '${DAYS} days' / ${count} as at,
       case when number % 1000 = 1 then 'awaiting_approval' when number % 10 = 0 then 'declined' else 'landed' end as status
     from generate_series(1, ${count}) as number`,
    [accounts.map(({ id }) => id)],
  );
  const copy = (table: string, key: string, changes: string, only = 'true') =>
    client.query(
      `insert into ${table} select copied.* from ${table} as original, copies,
         jsonb_populate_record(original, jsonb_build_object(${changes})) as copied
       where original.${key} = $1 and ${only}`,
      [actionId],
    );
  await copy(
    'proposals',
    'id',
    `'id', copies.id, 'account_ids', array[account_id], 'status', copies.status, 'created_at', at`,
  );
  await copy('decisions', 'proposal_id', `'proposal_id', copies.id, 'decided_at', at`, `status = 'landed'`);
  await copy(
    'steps',
    'proposal_id',
    `'proposal_id', copies.id, 'account_id', copies.account_id, 'applied_at', at`,
    `status = 'landed'`,
  );
  await client.query('vacuum analyze');
  await client.end();
}
