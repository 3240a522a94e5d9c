import { z } from 'zod';
import { toMajor } from '../../../domain/money.js';
import { Refusal } from '../../../domain/refusal.js';
import { findLaunch } from '../../../services/campaigns/launches.js';
import { namedBudgets, planActivation } from '../../../services/changes/planners/activation.js';
import type { ProposalView } from '../../../services/changes/proposal-view.js';
import { accountId } from '../../inputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { proposalSummary, summarise } from '../../proposal-summary.js';
import { type Call, defineTool, PROPOSAL } from '../../tool.js';

async function report(view: ProposalView, { deps }: Call) {
  const budgets = await namedBudgets(deps, view.proposal.plan.rows);
  const shown = pageOf(budgets, { bytes: PAGE_BYTES / 2 }, ({ daily, ...owner }) => ({
    ...owner,
    dailyBudget: toMajor(daily),
  }));
  return { ...summarise(view, { bytes: PAGE_BYTES / 4 }), budgetCount: budgets.length, budgets: shown.items };
}

export const campaignsLaunchActivate = defineTool({
  name: 'campaigns_launch_activate',
  area: 'campaigns',
  access: PROPOSAL,
  narrows: true,
  description:
    'Propose switching on the verified ads of a finished launch, Google build or copy, and what is paused above them. It lists every budget that starts to spend.',
  input: z.strictObject({ accountId, launchId: z.string().min(1).max(64).describe('Its actionId') }),
  output: proposalSummary.extend({
    budgetCount: z.number(),
    /** As many as fit. The review page has them all. */
    budgets: z.array(
      z.object({ entityType: z.string(), entityId: z.string(), name: z.string(), dailyBudget: z.number() }),
    ),
  }),
  async run(input, call) {
    const reach = await call.reach();
    const account = reach.require(input.accountId);
    const launch = await findLaunch(call.deps, reach.narrowedTo([account.id]), input.launchId);
    if (!launch)
      throw new Refusal(
        'not_found',
        'launchId: the account has no such launch. jobs_status lists them, as the kind publication.',
      );
    const plan = await planActivation(call.deps, account, launch);
    return report(
      await call.submit(plan, `Activate the launch ${launch.latest.id}: ${launch.attempts[0]?.plan.title}`),
      call,
    );
  },
  report,
});
