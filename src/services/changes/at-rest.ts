import { isUnderWay } from '../../domain/changes/status.js';
import { poll } from '../../domain/poll.js';
import { SECOND } from '../../domain/time.js';
import { findProposal } from '../../store/changes/proposals.js';
import type { Deps } from '../deps.js';
import { type ProposalView, viewProposal } from './proposal-view.js';

const PATIENCE_MS = 10 * SECOND;

/** The proposal once it has ended, or has been told to wait, or as it stands after a few seconds. */
export const whenAtRest = (deps: Deps, first: ProposalView): Promise<ProposalView> =>
  poll(first, {
    patienceMs: PATIENCE_MS,
    isPending: ({ status, rows }) =>
      isUnderWay(status) && !rows.some(({ reasons }) => reasons.some(({ code }) => code === 'platform_throttled')),
    readAgain: async ({ proposal }) => viewProposal(deps, (await findProposal(deps.db, proposal.id)) ?? proposal),
  });
