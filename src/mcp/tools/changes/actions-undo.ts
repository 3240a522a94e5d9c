import { z } from 'zod';
import { planUndo } from '../../../services/changes/planners/undo.js';
import { actionId, reason } from '../../inputs.js';
import { proposalSummary } from '../../proposal-summary.js';
import { defineTool, PROPOSAL } from '../../tool.js';
import { actionInReach } from './action-in-reach.js';

export const actionsUndo = defineTool({
  name: 'actions_undo',
  area: 'changes',
  core: true,
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose undoing all rows of an applied action. A row changed on the platform since is skipped, never overwritten.',
  input: z.strictObject({ actionId, reason: reason.optional() }),
  output: proposalSummary,
  async run(input, call) {
    const reach = await call.reach();
    const original = await actionInReach(call, reach, input.actionId);
    return call.propose(await planUndo(call.deps, reach, original), input.reason ?? '');
  },
});
