import { setTimeout as sleep } from 'node:timers/promises';
import { isUnderWay, type ProposalStatus, statusAt } from '../../domain/changes/status.js';
import { indexBy, present } from '../../domain/collections.js';
import { inWaves } from '../../domain/waves.js';
import { findProposal, listStatuses, type Proposal } from '../../store/changes/proposals.js';
import type { Deps } from '../deps.js';

/** All who wait share one query, so a hundred cost what one does. */
const looksEvery = (pauseMs: number) =>
  inWaves<{ deps: Deps; id: string }, ProposalStatus>(
    ({ deps }) => deps.db,
    async (wave) => {
      const { db, clock } = wave[0].deps;
      await sleep(pauseMs);
      const ids = wave.map(({ id }) => id);
      const found = indexBy(await listStatuses(db, ids), ({ id }) => id);
      return ids.map((id) => statusAt(present(found.get(id), `proposal ${id}`), clock.now()));
    },
  );
const lookWhilePersonDecides = looksEvery(250);
const lookWhileApplying = looksEvery(10);

const isPending = (status: ProposalStatus) => status === 'awaiting_approval' || isUnderWay(status);

/** The proposal once it has ended, or as it stands after `patienceMs` of real time. */
export async function awaitOutcome(deps: Deps, proposal: Proposal, patienceMs: number): Promise<Proposal> {
  const { id } = proposal;
  const giveUpAt = performance.now() + patienceMs;
  let status = statusAt(proposal, deps.clock.now());
  if (!isPending(status)) return proposal;
  while (isPending(status) && performance.now() < giveUpAt)
    status = await (status === 'awaiting_approval' ? lookWhilePersonDecides : lookWhileApplying)({ deps, id });
  return present(await findProposal(deps.db, id), `proposal ${id}`);
}
