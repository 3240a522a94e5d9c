import { randomInt } from 'node:crypto';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type Cleanup, withCleanup } from '../src/runtime/cleanup.js';
import { launchServer } from '../test/support/cli.js';
import { scratchDirectory } from '../test/support/servers.js';
import { automationRows } from './automations.js';
import { callRows } from './calls.js';
import { changeRows, largeBatchRows } from './changes.js';
import { consoleRows } from './console.js';
import { googleBuildRows } from './google-build.js';
import { launchRows } from './launch.js';
import { HEADER, printRow, type Row, sample } from './measure.js';
import { startProduct } from './product.js';
import { reportRows } from './reports.js';
import { passThroughRows } from './rivals/pass-through.js';
import { textbookRows } from './rivals/textbook.js';
import { saasRows } from './saas-rows.js';
import { SEARCH_TERMS, searchTermRows } from './search-terms.js';
import { signalRows } from './signals.js';
import { backlogRows, mixedLoadRows } from './soak.js';
import { sourceRows } from './sources.js';
import { survey } from './survey/index.js';

async function* startRows(cleanup: Cleanup): AsyncGenerator<Row> {
  const args = ['start', '--port=0', `--data-dir=${await scratchDirectory(cleanup)}`];
  async function startAndStop() {
    const started = performance.now();
    const { stop } = await launchServer(args, cleanup);
    const ms = performance.now() - started;
    await stop();
    return ms;
  }
  yield { name: 'First start, programs installed', samples: [await startAndStop()] };
  yield { name: 'Warm start', samples: await sample(4, startAndStop), goalMs: 5000 };
}

/** A feature adds its rows here. `npm run bench -- NAME` runs one group. */
const GROUPS: Record<string, (cleanup: Cleanup) => AsyncGenerator<Row>> = {
  start: startRows,
  async *calls(cleanup) {
    yield* callRows(await startProduct(cleanup, { accounts: 1, campaigns: 0 }), cleanup);
  },
  async *agency(cleanup) {
    yield* changeRows(await startProduct(cleanup, { accounts: 22, campaigns: 0 }));
  },
  async *large(cleanup) {
    yield* largeBatchRows(await startProduct(cleanup, { accounts: 1, campaigns: 300 }));
  },
  async *launch(cleanup) {
    yield* launchRows(await startProduct(cleanup, { accounts: 4, campaigns: 0 }));
  },
  async *'google-build'(cleanup) {
    yield* googleBuildRows(await startProduct(cleanup, { accounts: 1, campaigns: 0, google: ['--google-accounts=1'] }));
  },
  async *signals(cleanup) {
    yield* signalRows(await startProduct(cleanup, { accounts: 1, campaigns: 0 }), cleanup);
  },
  async *'search-terms'(cleanup) {
    const google = ['--google-accounts=1', `--google-search-terms=${SEARCH_TERMS}`];
    yield* searchTermRows(await startProduct(cleanup, { accounts: 1, campaigns: 0, google }));
  },
  async *sources(cleanup) {
    const product = await startProduct(cleanup, { accounts: 1, campaigns: 0 });
    yield* sourceRows(product);
    yield* saasRows(product);
  },
  async *automations(cleanup) {
    yield* automationRows(await startProduct(cleanup, { accounts: 40, campaigns: 50, ads: 505 }));
  },
  async *reports(cleanup) {
    yield* reportRows(await startProduct(cleanup, { accounts: 4, campaigns: 200, ads: 500 }));
  },
  async *'reports-large'(cleanup) {
    yield* reportRows(await startProduct(cleanup, { accounts: 40, campaigns: 200, ads: 500 }));
  },
  async *'pass-through'(cleanup) {
    yield* passThroughRows(await startProduct(cleanup, { accounts: 40, campaigns: 200 }), cleanup);
  },
  textbook: textbookRows,
  async *console(cleanup) {
    yield* consoleRows(await startProduct(cleanup, { accounts: 10, campaigns: 300 }));
  },
  async *backlog(cleanup) {
    yield* backlogRows(await startProduct(cleanup, { accounts: 3, campaigns: 0 }));
  },
  async *soak(cleanup) {
    yield* mixedLoadRows(await startProduct(cleanup, { accounts: 10, campaigns: 50 }), cleanup);
  },
};

const { values, positionals: asked } = parseArgs({ options: { seed: { type: 'string' } }, allowPositionals: true });
const { seed = String(randomInt(1e6)) } = values;
const names = [...Object.keys(GROUPS), 'survey'];
const unknown = asked.filter((name) => !names.includes(name));
if (unknown.length > 0) throw new Error(`No group is named ${unknown.join(' or ')}. Choose from: ${names.join(', ')}`);
const isAsked = (name: string) => asked.length === 0 || asked.includes(name);

async function run(work: (cleanup: Cleanup) => Promise<void>): Promise<void> {
  if (!(await withCleanup(work))) process.exit(1);
}

console.log(`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}\n`);
const groups = Object.entries(GROUPS).filter(([name]) => isAsked(name));
if (groups.length > 0) console.log(HEADER);
for (const [, group] of groups)
  await run(async (cleanup) => {
    for await (const row of group(cleanup)) printRow(row);
  });
if (isAsked('survey')) await run((cleanup) => survey(seed, cleanup));
