import pg from 'pg';
import { present } from '../src/domain/collections.js';
import type { Cleanup } from '../src/runtime/cleanup.js';
import { WORKSPACE_PAGES } from '../test/support/console-pages.js';
import { Visitor } from '../test/support/visitor.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const STORED = 100_000;
const DAYS = 365;

/**
 * Copies a landed proposal, with its decision and step, into a year of history across the accounts.
 * One in ten is declined instead, and one in a thousand still waits.
 */
async function storeCopies(client: pg.Client, actionId: string, accountIds: string[]): Promise<void> {
  await client.query(
    `create temporary table copies as
     select gen_random_uuid() as id, ($1::uuid[])[1 + number % cardinality($1::uuid[])] as account_id,
       now() - number * interval '${DAYS} days' / ${STORED} as at,
       case when number % 1000 = 1 then 'awaiting_approval' when number % 10 = 0 then 'declined' else 'landed' end as status
     from generate_series(1, ${STORED}) as number`,
    [accountIds],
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
}

/** Every page, from the request to its last byte. */
export async function* consoleRows(
  { agent, meta, accounts, ready, land, databaseUrl }: Product,
  cleanup: Cleanup,
): AsyncGenerator<Row> {
  const { id: accountId, externalId } = present(accounts[0], 'account');
  const campaign = {
    accountId,
    entityType: 'campaign' as const,
    entityId: await meta.idOf(externalId, 'campaigns', 'Retargeting'),
  };
  const landed = await agent.shiftBudget(campaign, -5);
  await land(landed);
  const ads = (await meta.list(`${externalId}/ads`, 'status'))
    .filter(({ status }) => status === 'ACTIVE')
    .slice(0, 500);
  const pauseAll = () =>
    agent.propose('changes_propose', {
      rows: ads.map(({ id }) => ({ accountId, entityType: 'ad', entityId: id, status: 'PAUSED' })),
    });
  const [waiting, waitingBatch, landedBatch] = [
    await agent.shiftBudget(campaign, 5),
    await pauseAll(),
    await pauseAll(),
  ];
  await land(landedBatch, 200);

  const client = new pg.Client(databaseUrl);
  await client.connect();
  cleanup.add(() => client.end());
  await storeCopies(
    client,
    landed.actionId,
    accounts.map(({ id }) => id),
  );

  const visitor = await Visitor.signIn(ready.signInUrl);
  const base = ready.url + /\/workspaces\/[\w-]+/.exec((await visitor.open(ready.url)).html)?.[0];
  const [{ connectionId }] = (await agent.call('integrations_status')).connections;
  const { automationId } = await agent.call('workflows_manage', {
    operation: 'create',
    templateId: 'stop_loss',
    timeZone: 'UTC',
  });
  const pages = [
    ...[...WORKSPACE_PAGES, '?view=problems', '?view=landed&page=100', '/history?person=owner'].map((path) => [
      `\`${path || '/'}\``,
      base + path,
    ]),
    ['A connection', `${base}/integrations/${connectionId}`],
    ...['', '/edit', '/revisions', '/preview', '/replay'].map((tab) => [
      `An automation${tab && `'s \`${tab}\``}`,
      `${base}/automations/${automationId}${tab}`,
    ]),
    ['`/account`', `${ready.url}/account`],
    ['Review of one change, waiting', waiting.approvalUrl],
    ['Review of one change, landed', landed.approvalUrl],
    [`Review of ${ads.length} rows, waiting`, waitingBatch.approvalUrl],
    [`Review of ${ads.length} rows, landed`, landedBatch.approvalUrl],
  ];
  for (const [name, url = ''] of pages) {
    async function show() {
      const { status } = await visitor.open(url);
      if (status !== 200) throw new Error(`${url} answered ${status}`);
    }
    yield {
      name: `${name}, with ${STORED.toLocaleString('en')} proposals stored`,
      samples: await sample(20, () => timed(show)),
      goalMs: 100,
    };
  }
}
