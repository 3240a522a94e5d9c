import pLimit from 'p-limit';
import type { Plan } from '../../../domain/changes/plan.js';
import { type AskedTimes, timesFor, waitsAcrossZones } from '../../../domain/changes/schedule.js';
import { indexBy, unique } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import { firstLines } from '../../../domain/text.js';
import type { Deps } from '../../deps.js';
import { SWAP_NOTE, type Swap, Swapper } from './copies/swap.js';
import { planOf, planUpdateRows, rowsIn, type UpdateRequest } from './updates.js';

const FAULTS_SHOWN = 20;
const SWAPS_READ_AT_ONCE = 6;

/** With a swap, `set` is not used. */
export type BatchRequest = UpdateRequest & { swap?: Swap };

/** A row that is already so is noted and left out. Any other fault refuses the batch, with every row that has one. */
export async function planBatch(deps: Deps, batch: BatchRequest[], asked: AskedTimes = {}): Promise<Plan> {
  const firstUse = new Map<string, number>();
  batch.forEach(({ account, target }, index) => {
    const key = `${account.id}:${target.type}:${target.id}`;
    const first = firstUse.get(key);
    if (first !== undefined) {
      throw new Refusal(
        'duplicate_row',
        `rows[${index}] changes the same entity as rows[${first}]. Put all its changes in one row.`,
      );
    }
    firstUse.set(key, index);
  });

  const now = deps.clock.now();
  const accounts = indexBy(
    batch.map(({ account }) => account),
    ({ id }) => id,
  );
  const times = new Map([...accounts].map(([id, account]) => [id, timesFor(asked, account, now)]));

  const swapper = new Swapper(deps);
  const slot = pLimit(SWAPS_READ_AT_ONCE);
  const swaps = await Promise.all(
    batch.map(({ swap, ...request }) => swap && slot(() => swapper.prepare(request, swap))),
  );
  const results = await planUpdateRows(
    deps,
    batch.map((request, index) => ({ ...request, ...swaps[index], times: times.get(request.account.id) })),
  );
  const messages = (wanted: (refusal: Refusal) => boolean) =>
    results.flatMap((result, index) =>
      result instanceof Refusal && wanted(result) ? `rows[${index}]: ${result.message}` : [],
    );
  const rows = rowsIn(results);
  const faults = messages(({ code }) => code !== 'no_change' || rows.length === 0);
  if (faults.length > 0)
    throw new Refusal('invalid_rows', `Nothing was proposed. ${firstLines(faults, FAULTS_SHOWN).join(' ')}`);
  const clocks = unique([...times.values()].flatMap(({ notes }) => notes));
  const plan = planOf(
    rows,
    [...clocks, ...waitsAcrossZones(rows), ...messages(() => true), ...(await swapper.notes())],
    batch,
  );
  if (!swaps.some(Boolean)) return plan;
  return {
    ...plan,
    notes: [SWAP_NOTE, ...plan.notes],
    redo: 'Ask the agent to propose the swap again, from the ad as it is now.',
  };
}
