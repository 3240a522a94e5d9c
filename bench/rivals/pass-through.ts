import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { present } from '../../src/domain/collections.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { run } from '../../src/runtime/embedded/programs.js';
import type { Json } from '../../test/support/meta.js';
import { scratchDirectory } from '../../test/support/servers.js';
import { proposeAds } from '../launch.js';
import { type Row, sample, timed } from '../measure.js';
import type { Product } from '../product.js';
import { syncAgain } from '../reports.js';

const PACKAGE = 'meta-ads-mcp';
const VERSION = '1.1.0';
const LATENCY_MS = 150;
const CREATES = 50;

type Rival = (name: string, input: object) => Promise<{ data: Json; bytes: number }>;

const textOf = (result: Json): string => result.content[0].text;
const kilobytes = (bytes: number) => `${(bytes / 1000).toFixed(1)} KB`;

/** Installed for this run alone. It is given no address but the sandbox's. */
async function startRival(sandboxUrl: string, cleanup: Cleanup): Promise<Rival> {
  const folder = await scratchDirectory(cleanup);
  await run('npm', ['install', `--prefix=${folder}`, '--ignore-scripts', '--no-audit', `${PACKAGE}@${VERSION}`]);
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(folder, 'node_modules', PACKAGE, 'build/index.js')],
      env: { META_BASE_URL: `${sandboxUrl}/meta`, META_API_VERSION: 'v27.0', META_ACCESS_TOKEN: 'sandbox-as-rival' },
      stderr: 'ignore',
    }),
  );
  cleanup.add(() => client.close());
  return async (name, input) => {
    const result = await client.callTool({ name, arguments: { ...input } });
    if (result.isError) throw new Error(`${PACKAGE}: ${textOf(result)}`);
    return { data: JSON.parse(textOf(result)), bytes: Buffer.byteLength(textOf(result)) };
  };
}

/** Every page of a listing. */
async function readWhole({ agent }: Product, name: string, input: object) {
  const whole = { bytes: 0, pages: [] as Json[] };
  let after: string | undefined;
  do {
    const result: Json = await agent.client.callTool({ name, arguments: { input: { ...input, after } } });
    if (result.isError) throw new Error(textOf(result));
    whole.bytes += Buffer.byteLength(textOf(result));
    whole.pages.push(result.structuredContent.result);
    after = result.structuredContent.result.nextCursor ?? undefined;
  } while (after);
  return whole;
}

/** Its `get_insights` stops at 100 rows and takes no cursor, so its export is the only way to a whole report. */
async function reportRow(product: Product, rival: Rival): Promise<Row> {
  const { id, externalId } = present(product.accounts[0], 'account');
  const ours = () => readWhole(product, 'reporting_overview', { accountIds: [id], limit: 500 });
  const { pages, bytes } = await ours();
  const { from: since, to: until } = pages[0].accounts[0];
  const fields = ['campaign_id', 'campaign_name', 'spend', 'impressions', 'clicks', 'actions', 'action_values'];
  const theirs = (format: string) =>
    rival('export_insights', {
      object_id: externalId,
      level: 'campaign',
      format,
      fields,
      time_range: { since, until },
    });
  const [json, csv] = [await theirs('json'), await theirs('csv')];
  const sizes = [
    `${pages.flatMap(({ entities }) => entities).length} rows in ${kilobytes(bytes)}`,
    `its ${json.data.record_count} in ${kilobytes(json.bytes)} of JSON or ${kilobytes(csv.bytes)} of CSV`,
  ];
  return {
    name: `Report on 200 campaigns (${sizes.join('; ')})`,
    samples: await sample(20, () => timed(ours)),
    rival: { samples: await sample(10, () => timed(() => theirs('json'))), goalTimes: 5 },
  };
}

async function* reviewRows(product: Product, rival: Rival): AsyncGenerator<Row> {
  const ours = () => readWhole(product, 'pacing_review', {});
  // It lists only the first page of accounts, so it is handed all their ids, untimed.
  const insights = ({ externalId }: Product['accounts'][number]) =>
    rival('get_insights', { object_id: externalId, level: 'account', date_preset: 'this_month' });
  async function inTurn() {
    let bytes = 0;
    for (const account of product.accounts) bytes += (await insights(account)).bytes;
    return bytes;
  }
  const sizes = `${kilobytes((await ours()).bytes)}; its ${kilobytes(await inTurn())}`;
  const name = `Review of ${product.accounts.length} accounts`;
  const samples = await sample(20, () => timed(ours));
  yield {
    name: `${name}, asked of it in turn (${sizes})`,
    samples,
    rival: { samples: await sample(3, () => timed(inTurn)), goalTimes: 20 },
  };
  const atOnce = () => Promise.all(product.accounts.map(insights));
  yield { name: `${name}, asked of it all at once`, samples, rival: { samples: await sample(5, () => timed(atOnce)) } };
}

/** It cannot create ads, so it makes campaigns, which cost the sandbox less. */
async function createRow(product: Product, rival: Rival): Promise<Row> {
  const [ours, theirs] = [present(product.accounts[1], 'account'), present(product.accounts[0], 'account')];
  const campaign = {
    account_id: theirs.externalId,
    objective: 'OUTCOME_TRAFFIC',
    daily_budget: 1000,
    special_ad_categories: ['NONE'],
  };
  async function createInTurn() {
    for (let made = 0; made < CREATES; made++)
      await rival('create_campaign', { ...campaign, name: `Campaign ${made}` });
  }
  return {
    name: `${CREATES} creates: our campaign, ad set and ${CREATES - 2} ads from approval to verified; its campaigns in turn`,
    samples: await sample(5, async () => product.land(await proposeAds(product, ours, CREATES - 2))),
    rival: { samples: await sample(3, () => timed(createInTurn)), goalTimes: 5 },
  };
}

async function statusRow({ agent, meta, accounts, land }: Product, rival: Rival): Promise<Row> {
  const { id: accountId, externalId } = present(accounts[0], 'account');
  const entityId = await meta.idOf(externalId, 'campaigns', 'Retargeting');
  const ours = async (index: number) => {
    const status = index % 2 ? 'ACTIVE' : 'PAUSED';
    const proposal = await agent.propose('campaigns_set_status', {
      accountId,
      entityId,
      entityType: 'campaign',
      status,
    });
    return land(proposal);
  };
  const theirs = (index: number) =>
    timed(() => rival(index % 2 ? 'resume_campaign' : 'pause_campaign', { campaign_id: entityId }));
  return {
    name: 'One status change: our read, write and read-back from approval; its one write',
    samples: await sample(10, ours),
    rival: { samples: await sample(10, theirs) },
  };
}

/** What keeps our reads quick: an account pays it every hour. */
async function syncRow(product: Product): Promise<Row> {
  const { meta, accounts } = product;
  const before = (await meta.state()).requests;
  const samples = await sample(3, () => timed(() => syncAgain(product, accounts.slice(2, 3))));
  const calls = Math.round(((await meta.state()).requests - before) / samples.length);
  return { name: `Our hourly sync of one account, in ${calls} platform calls`, samples };
}

/** Needs 40 accounts of 200 campaigns. */
export async function* passThroughRows(product: Product, cleanup: Cleanup): AsyncGenerator<Row> {
  const rival = await startRival(product.meta.url, cleanup);
  await product.meta.configure({ latencyMs: LATENCY_MS });
  yield await reportRow(product, rival);
  yield* reviewRows(product, rival);
  yield await syncRow(product);
  yield await createRow(product, rival);
  yield await statusRow(product, rival);
  await product.meta.configure({ latencyMs: 0 });
}
