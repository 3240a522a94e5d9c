import { z } from 'zod';
import { hasSucceeded, isOpen, STATUS_MESSAGES, STEP_STATES, statusAt } from '../../../domain/changes/status.js';
import { groupBy } from '../../../domain/collections.js';
import { findLaunch, itemsOf, type LaunchHistory, type LaunchItem } from '../../../services/campaigns/launches.js';
import type { Publication } from '../../../services/campaigns/publish.js';
import type { ProposalView } from '../../../services/changes/proposal-view.js';
import { listLaunchIds } from '../../../store/campaigns/launches.js';
import { nextCursor } from '../../outputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { proposalSummary, summarise } from '../../proposal-summary.js';
import type { Call } from '../../tool.js';

/** A launch, as the tools that propose one and jobs_status report it. */

export const launchSummary = proposalSummary.extend({ launchId: z.string(), draftId: z.string().optional() });

export async function reportLaunch(view: ProposalView, { deps, reach }: Call): Promise<z.infer<typeof launchSummary>> {
  const launchId = view.proposal.id;
  return { ...summarise(view), launchId, draftId: (await findLaunch(deps, await reach(), launchId))?.draft?.id };
}

export const proposeLaunch = async ({ plan, reason, record }: Publication, call: Call) =>
  reportLaunch(await call.submit(plan, reason, record), call);

export const launchProgress = z.object({
  draftId: z.string().optional(),
  attempts: z.number(),
  counts: z.array(
    z.object({ type: z.string(), total: z.number(), verified: z.number(), waiting: z.number(), notDone: z.number() }),
  ),
  /** Of one launch. What needs attention comes first, and uploads only if they do. */
  items: z
    .array(
      z.object({
        type: z.string(),
        name: z.string(),
        id: z.string().nullable(),
        state: z.enum(STEP_STATES),
        reason: z.string().optional(),
      }),
    )
    .optional(),
  nextCursor: nextCursor.optional(),
});

const standingOf = ({ state }: LaunchItem) =>
  hasSucceeded(state) ? 'verified' : isOpen(state) ? 'waiting' : 'notDone';

function countsOf(items: LaunchItem[]): z.infer<typeof launchProgress>['counts'] {
  return [...groupBy(items, ({ type }) => type)].map(([type, own]) => {
    const count = (standing: string) => own.filter((item) => standingOf(item) === standing).length;
    return {
      type,
      total: own.length,
      verified: count('verified'),
      waiting: count('waiting'),
      notDone: count('notDone'),
    };
  });
}

function pageOfItems(items: LaunchItem[], after: string | undefined) {
  const needsAttention = (item: LaunchItem) => standingOf(item) === 'notDone';
  const rest = items.filter((item) => !needsAttention(item) && item.type !== 'image' && item.type !== 'video');
  return pageOf([...items.filter(needsAttention), ...rest], { after, bytes: PAGE_BYTES * 0.9 });
}

async function jobOf({ deps }: Call, launch: LaunchHistory, page?: { after?: string }) {
  const { latest, attempts, accountId, draft } = launch;
  const status = statusAt(latest, deps.clock.now());
  const items = await itemsOf(deps, launch);
  return {
    kind: 'publication' as const,
    id: latest.id,
    actionId: latest.id,
    accountId,
    status,
    tool: latest.tool,
    createdAt: latest.createdAt.toISOString(),
    detail: page ? `${latest.plan.title}. ${STATUS_MESSAGES[status]}` : latest.plan.title,
    launch: {
      draftId: draft?.id,
      attempts: attempts.length,
      counts: countsOf(items),
      ...(page && pageOfItems(items, page.after)),
    },
  };
}

/** The finder of jobs_status. A launch is one job, under the id of its latest attempt. */
export async function findPublications({ id, after }: { id?: string; after?: string }, call: Call, most: number) {
  const reach = await call.reach();
  const ids = id ? [id] : await listLaunchIds(call.deps.db, call.principal.workspace.id, reach.ids, most);
  const jobs = [];
  for (const one of ids) {
    const launch = await findLaunch(call.deps, reach, one);
    if (launch) jobs.push(await jobOf(call, launch, id ? { after } : undefined));
  }
  return jobs;
}
