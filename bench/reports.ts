import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { present } from '../src/domain/collections.js';
import { addDays, daysBefore } from '../src/domain/days.js';
import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

const MIRROR_READ_MS = 500;

async function firstSyncRow({ databaseUrl, peakMegabytes }: Product, size: string): Promise<Row> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const { rows } = await client.query(`
    select (select count(*) from daily_metrics)::int as count, pg_database_size(current_database())::float8 as bytes,
      extract(epoch from max(finished_at) - min(created_at))::float8 * 1000 as ms
    from (select distinct on (account_id) * from sync_jobs order by account_id, created_at) as first_syncs`);
  await client.end();
  const [{ count, bytes, ms }] = rows;
  const facts = `${count.toLocaleString('en')} rows in a database of ${Math.round(bytes / 1e6)} MB, ${await peakMegabytes()} MB at most`;
  return {
    name: `First sync, for each 30,000 rows (${size}: ${facts})`,
    samples: [(ms / count) * 30_000],
    goalMs: 1000,
  };
}

export async function syncAgain({ agent }: Product, accounts: { id: string }[]): Promise<void> {
  const jobs: { jobId: string }[] = [];
  for (const { id } of accounts) jobs.push(await agent.call('meta_sync', { accountId: id }));
  for (const { jobId } of jobs)
    while (!(await agent.call('jobs_status', { kind: 'background', id: jobId })).finishedAt) await sleep(50);
}

/** Needs accounts of 200 campaigns. */
export async function* reportRows(product: Product): AsyncGenerator<Row> {
  const { agent, accounts } = product;
  const size = `${accounts.length} accounts`;
  yield await firstSyncRow(product, size);
  for (const [index, { id }] of accounts.entries())
    await agent.call('accounts_targets', {
      operation: 'set',
      client: `Client ${index}`,
      accountIds: [id],
      targetCpa: 30,
      monthlyBudget: 400_000,
    });

  const accountId = present(accounts[0], 'account').id;
  const campaigns = { accountIds: [accountId], limit: 500 };
  const { content } = await agent.client.callTool({ name: 'reporting_overview', arguments: { input: campaigns } });
  const kilobytes = (Buffer.byteLength((content as [{ text: string }])[0].text) / 1000).toFixed(1);
  const after = daysBefore(addDays(new Date().toISOString().slice(0, 10), -2), 14);
  const language = 'en';
  const calls: [name: string, input: object, detail?: string, goalMs?: number][] = [
    ['reporting_overview', campaigns, `200 campaigns in ${kilobytes} KB of text`, 30],
    ['pacing_review', {}, 'all', 50],
    ['reporting_overview', {}, 'all'],
    ['campaigns_structure', { accountId }],
    ['findings_review', {}, 'all'],
    ['portfolio_review', { language }, 'all'],
    ['budget_recommend', { language, accountId }],
    ['performance_diagnose', { language, accountId, before: daysBefore(after.from, 14), after }],
    ['creative_insights', {}, 'all'],
    ['creative_market_evidence', {}, 'all'],
    ['creative_review', { language }, 'all'],
    ['changes_history', {}, 'all'],
  ];
  for (const [name, input, detail = 'one account', goalMs = MIRROR_READ_MS] of calls) {
    const samples = await sample(goalMs < MIRROR_READ_MS ? 100 : 10, () => timed(() => agent.call(name, input)));
    yield { name: `\`${name}\`, ${detail} (${size})`, samples, goalMs };
  }
  const live = { accountId, level: 'ad', since: after.from, until: after.to };
  yield {
    name: `\`performance_period\`, 500 ads (${size})`,
    samples: await sample(5, () => timed(() => agent.call('performance_period', live))),
  };
  yield { name: `The hourly sync of all ${size} at once`, samples: [await timed(() => syncAgain(product, accounts))] };
}
