import { z } from 'zod';
import { reachesAll } from '../../../domain/access/principal.js';
import { statusAt } from '../../../domain/changes/status.js';
import { Refusal } from '../../../domain/refusal.js';
import { describeProgress } from '../../../domain/reporting/sync-parts.js';
import { isUuid } from '../../../domain/text.js';
import { SECOND } from '../../../domain/time.js';
import { isInterrupted } from '../../../services/access/operations.js';
import { awaitOutcome } from '../../../services/changes/outcome.js';
import { viewProposal } from '../../../services/changes/proposal-view.js';
import { listOperations } from '../../../store/access/operations.js';
import { findProposal, listProposals } from '../../../store/changes/proposals.js';
import { listSyncJobs } from '../../../store/reporting/sync-jobs.js';
import { after } from '../../inputs.js';
import { proposalSummary, summarise } from '../../proposal-summary.js';
import { type Call, defineTool, READ } from '../../tool.js';
import { findRuns, runFields } from '../automations/shapes.js';
import { findPublications, launchProgress } from '../campaigns/publication.js';
import { splitTestSummary, summariseSplitTest } from '../campaigns/split-test-summary.js';
import { alerts, alertsFor } from '../changes/alerts.js';
import { findSourceSyncs } from '../integrations/source-jobs.js';

const MOST_JOBS = 25;
/** Less than a client's usual timeout, and than the time that a stopping server gives its requests. */
const LONGEST_WAIT_SECONDS = 20;
const KINDS = ['background', 'publication', 'action', 'workflow', 'operation'] as const;

const input = z.strictObject({
  kind: z
    .enum(KINDS)
    .optional()
    .describe(
      'action: a proposal. publication: a launch. background: a sync. workflow: a run. operation: your own change',
    ),
  id: z.string().min(1).max(64).optional(),
  tool: z.string().max(64).optional().describe('Of an operation'),
  key: z.string().max(128).optional().describe('The idempotencyKey of an operation'),
  after: after.optional().describe("nextCursor of an action's preview"),
  waitSeconds: z.int().min(1).max(LONGEST_WAIT_SECONDS).optional().describe('For an action to end'),
});

const job = z.object({
  kind: z.enum(KINDS),
  id: z.string(),
  status: z.string(),
  createdAt: z.string(),
  detail: z.string().nullable().optional(),
  accountId: z.string().optional(),
  finishedAt: z.string().optional(),
  progress: z
    .object({ partsDone: z.number(), partCount: z.number(), rowsRead: z.number(), reading: z.string().optional() })
    .optional(),
  tool: z.string().optional(),
  key: z.string().optional(),
  actionId: z.string().optional(),
  launch: launchProgress.optional(),
  ...runFields,
});

type Finder = (query: z.infer<typeof input>, call: Call) => Promise<z.infer<typeof job>[]>;

const FINDERS: Record<(typeof KINDS)[number], Finder> = {
  async action({ id }, { deps: { db, clock }, principal, reach }) {
    // One by id is answered in full, before any finder is asked.
    if (id) return [];
    const within = (await reach()).ids;
    const proposals = await listProposals(db, { workspaceIds: [principal.workspace.id], within, limit: MOST_JOBS });
    return proposals.map((proposal) => ({
      kind: 'action',
      id: proposal.id,
      actionId: proposal.id,
      status: statusAt(proposal, clock.now()),
      tool: proposal.tool,
      detail: proposal.plan.title,
      createdAt: proposal.createdAt.toISOString(),
    }));
  },
  publication: (query, call) => findPublications(query, call, MOST_JOBS),
  workflow: ({ id }, call) => findRuns('workflow', id, call, MOST_JOBS),
  async background({ id, kind }, call) {
    const { deps, principal, reach } = call;
    const jobs = await listSyncJobs(
      deps.db,
      { workspaceId: principal.workspace.id, accountIds: (await reach()).ids, id },
      MOST_JOBS,
    );
    const syncs = jobs.map((sync) => ({
      ...sync,
      kind: 'background' as const,
      progress: sync.progress ? describeProgress(sync.progress) : undefined,
      createdAt: sync.createdAt.toISOString(),
      finishedAt: sync.finishedAt?.toISOString(),
    }));
    // Without a kind, they are listed once, as runs.
    return [
      ...syncs,
      ...(await findSourceSyncs(id, call)),
      ...(kind ? await findRuns('background', id, call, MOST_JOBS) : []),
    ];
  },
  async operation({ id, tool, key }, { deps: { db, clock }, principal }) {
    const operations = await listOperations(db, { credentialId: principal.credentialId, id, tool, key }, MOST_JOBS);
    return operations.map((operation) => {
      const { outcome, state, createdAt } = operation;
      return {
        ...operation,
        kind: 'operation',
        status: isInterrupted(operation, clock.now()) ? 'interrupted' : state,
        createdAt: createdAt.toISOString(),
        actionId: outcome && 'actionId' in outcome ? outcome.actionId : undefined,
        detail: outcome && 'refusal' in outcome ? outcome.refusal.message : undefined,
      };
    });
  },
};

export const jobsStatus = defineTool({
  name: 'jobs_status',
  area: 'access',
  core: true,
  access: READ,
  narrows: false,
  description:
    'Get the state of a proposal (kind "action" and its actionId as id), a sync, or one of your own calls (kind "operation", by tool and key). Without an id, list the 25 most recent.',
  input,
  output: proposalSummary
    .partial()
    .extend({ ...job.partial().shape, jobs: z.array(job).optional(), alerts, splitTest: splitTestSummary.optional() }),
  async run(query, call) {
    const { id, tool, key, waitSeconds } = query;
    const kind = query.kind ?? (tool || key ? 'operation' : undefined);
    if (kind !== 'operation' && (tool || key))
      throw new Refusal('invalid_filter', 'tool, key: these go with the kind "operation" only.');
    if (waitSeconds && (!id || (kind ?? 'action') !== 'action'))
      throw new Refusal('invalid_filter', 'waitSeconds: this goes with the id of an action only.');
    const notFound = () =>
      new Refusal(
        'not_found',
        `id: there is no such ${kind ?? 'job'} in this workspace. Leave id out to list the recent ones.`,
      );
    if (id && !isUuid(id)) throw notFound();

    const proposal = id && (kind ?? 'action') === 'action' ? await findProposal(call.deps.db, id) : undefined;
    if (proposal?.workspaceId === call.principal.workspace.id && reachesAll(call.principal, proposal.accountIds)) {
      const latest = waitSeconds ? await awaitOutcome(call.deps, proposal, waitSeconds * SECOND) : proposal;
      return {
        kind: 'action' as const,
        id,
        ...summarise(await viewProposal(call.deps, latest), { after: query.after }),
        splitTest: await summariseSplitTest(call.deps, latest),
      };
    }
    const found = await Promise.all((kind ? [kind] : KINDS).map((one) => FINDERS[one](query, call)));
    const jobs = found.flat().sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    if (!id) return { jobs: jobs.slice(0, MOST_JOBS), alerts: await alertsFor(call) };
    if (!jobs[0]) throw notFound();
    return jobs[0];
  },
});
