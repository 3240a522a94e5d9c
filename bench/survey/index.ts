import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { freePort } from '../../src/runtime/ports.js';
import { SIGNING_SECRET } from '../../test/channels/rig.js';
import type { Agent } from '../../test/support/agent.js';
import { showMs } from '../measure.js';
import { startProduct } from '../product.js';
import { accountInputs, launcherInputs } from './account-inputs.js';
import { accountCases, type Case, workspaceCases } from './case.js';
import { changeInputs } from './change-inputs.js';
import { diceOf } from './dice.js';
import { lastInputs } from './last-inputs.js';
import { meterOf, type Reading } from './meter.js';
import { laterPageCases, pageCases } from './page-cases.js';
import { readInputs } from './read-inputs.js';
import { routeCases } from './route-cases.js';
import { fill, type Scene, setScene } from './scene.js';
import { describeSize, type Size, sizesOf } from './size.js';

async function requireEveryTool({ client }: Agent, cases: Case[]): Promise<void> {
  const { tools } = await client.listTools();
  const missing = tools.map(({ name }) => name).filter((name) => !cases.some(({ tool }) => tool === name));
  if (missing.length > 0) throw new Error(`Give these tools an input in bench/survey: ${missing.join(', ')}`);
}

async function casesIn(scene: Scene, cleanup: Cleanup): Promise<Case[]> {
  const cases = [
    ...workspaceCases(scene, readInputs(scene)),
    ...(await pageCases(scene)),
    ...workspaceCases(scene, { ...changeInputs(scene), ...launcherInputs(scene) }),
    ...accountCases(scene, accountInputs(scene)),
    ...routeCases(scene),
    ...laterPageCases(scene, cleanup),
    ...workspaceCases(scene, lastInputs(scene)),
  ];
  for (const agent of [scene.agent, scene.accountAgent]) await requireEveryTool(agent, cases);
  return cases;
}

/** A case that fails has its error in place of a reading. */
async function surveyOne(size: Size, seed: string, outer: Cleanup): Promise<Map<string, Reading | Error>> {
  const cleanup = new Cleanup();
  outer.add(() => cleanup.run());
  const google = [
    `--google-accounts=${size.googleAccounts}`,
    `--google-campaigns=${size.googleCampaigns}`,
    `--google-search-terms=${size.searchTerms}`,
  ];
  const port = await freePort();
  const env = { COUNTERSIGN_MONITOR_PORT: String(port), COUNTERSIGN_SLACK_SIGNING_SECRET: SIGNING_SECRET };
  const product = await startProduct(cleanup, { ...size, accounts: size.metaAccounts, google }, env);
  await fill(product, size);
  const cases = await casesIn(await setScene(product, diceOf(`${seed}/picks`), cleanup), cleanup);
  const measure = await meterOf(`http://127.0.0.1:${port}/metrics`, product.meta);
  const readings = new Map<string, Reading | Error>();
  for (const one of cases) readings.set(one.name, await measure(one).catch((error: Error) => error));
  await cleanup.run();
  return readings;
}

function lineOf(name: string, small: Reading, large: Reading): string {
  const both = (key: keyof Reading) =>
    [...new Set([small[key], large[key]])].map((count) => count.toLocaleString('en')).join(' → ');
  const times = [showMs(small.ms), showMs(large.ms), (large.ms / small.ms).toFixed(1)];
  return `| ${[name, ...times, both('queries'), both('platformCalls'), both('bytes')].join(' | ')} |`;
}

/** Every tool, page and route, on a workspace and on one ten times its size. */
export async function survey(seed: string, cleanup: Cleanup): Promise<void> {
  const [smallSize, largeSize] = sizesOf(diceOf(seed));
  console.log(`\nSeed ${seed}\nSmall: ${describeSize(smallSize)}\nLarge: ${describeSize(largeSize)}\n`);
  const [ofSmall, ofLarge] = [await surveyOne(smallSize, seed, cleanup), await surveyOne(largeSize, seed, cleanup)];

  const failures: string[] = [];
  const rows = [...ofLarge].flatMap(([name, large]) => {
    const small = present(ofSmall.get(name), 'reading');
    if (!(small instanceof Error || large instanceof Error)) return { name, small, large };
    failures.push(`${name}: ${small instanceof Error ? small : large}`);
    return [];
  });
  console.log('| Work | Small, ms | Large, ms | Ratio | Queries | Platform calls | Result bytes |');
  console.log('|---|--:|--:|--:|--:|--:|--:|');
  for (const { name, small, large } of rows.sort((a, b) => b.large.ms - a.large.ms))
    console.log(lineOf(name, small, large));
  if (failures.length > 0) throw new Error(failures.join('\n'));
}
