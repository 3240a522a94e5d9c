import { setTimeout as sleep } from 'node:timers/promises';
import type { MetaSide } from '../../test/support/meta.js';
import { percentile, sample } from '../measure.js';
import type { Case } from './case.js';

const RUNS = 5;
const QUIET_MS = 10;
const MOST_WAITS = 20;

export interface Reading {
  ms: number;
  queries: number;
  platformCalls: number;
  bytes: number;
}

/** Upkeep and workflows query too, and only ever add to a count, so the least of the runs is the case's own. */
export async function meterOf(metricsUrl: string, sandbox: MetaSide) {
  async function counts() {
    const [metrics, { requests }] = await Promise.all([
      fetch(metricsUrl).then((reply) => reply.text()),
      sandbox.state(),
    ]);
    return { queries: Number(/^countersign_queries_total\S* (\d+)/m.exec(metrics)?.[1]), requests };
  }
  async function scrapeQueries() {
    const [first, second] = [await counts(), await counts()];
    return second.queries - first.queries;
  }
  const ofScrape = Math.min(...(await sample(10, scrapeQueries)));

  /** Once what an earlier call left running has ended. */
  async function quietCounts() {
    let last = await counts();
    for (let waits = 0; waits < MOST_WAITS; waits++) {
      await sleep(QUIET_MS);
      const before = last;
      last = await counts();
      if (last.queries - before.queries <= ofScrape && last.requests === before.requests) break;
    }
    return last;
  }

  async function once({ prepare }: Case): Promise<Reading> {
    const work = await prepare();
    const before = await quietCounts();
    const started = performance.now();
    const answer = await work();
    const ms = performance.now() - started;
    const after = await counts();
    return {
      ms,
      queries: after.queries - before.queries - ofScrape,
      platformCalls: after.requests - before.requests,
      bytes: Buffer.byteLength(typeof answer === 'string' ? answer : JSON.stringify(answer)),
    };
  }

  return async (one: Case): Promise<Reading> => {
    const runs = await sample(RUNS, () => once(one));
    const all = (key: keyof Reading) => runs.map((run) => run[key]);
    return {
      ms: percentile(all('ms'), 0.5),
      queries: Math.min(...all('queries')),
      platformCalls: Math.min(...all('platformCalls')),
      bytes: percentile(all('bytes'), 0.5),
    };
  };
}
