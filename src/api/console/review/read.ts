import type { RouterContext } from '@koa/router';
import { reachesAll } from '../../../domain/access/principal.js';
import { AUTOMATION_TOOL } from '../../../domain/automations/changes.js';
import { ENTITY_LEVELS } from '../../../domain/campaigns/entity.js';
import type { PlanRow } from '../../../domain/changes/plan.js';
import { approvalTerms, approverProblem, standingProblem } from '../../../domain/changes/policy/approval.js';
import { dayIn } from '../../../domain/days.js';
import { noSuchProposal } from '../../../services/changes/decide.js';
import { type RowView, viewProposal } from '../../../services/changes/proposal-view.js';
import type { Deps } from '../../../services/deps.js';
import { type Trend, trendOf } from '../../../services/reporting/trend.js';
import { isConsoleCredential } from '../../../store/access/console-credentials.js';
import { listMembers } from '../../../store/access/workspaces.js';
import { listIntents } from '../../../store/changes/intents.js';
import { listStagedMedia } from '../../../store/changes/media.js';
import { currentPolicy } from '../../../store/changes/policies.js';
import { findProposal, getStanding, type Proposal } from '../../../store/changes/proposals.js';
import type { ConsoleKit } from '../kit.js';
import type { Visitor } from '../session.js';
import type { Visit } from '../visit.js';
import { effectOf } from './effect.js';

/** Up to this many rows each get a card and a chart. More become a table. */
export const MOST_CARDS = 3;
const TREND_DAYS = 14;

export type ProposalVisit = Visit & { proposal: Proposal };

/** `refusal` covers someone else's proposal and none at all. */
export async function openProposal(
  { deps, visitOf }: ConsoleKit,
  ctx: RouterContext,
  visitor: Visitor,
  refusal = noSuchProposal,
): Promise<ProposalVisit> {
  const proposal = await findProposal(deps.db, ctx.params.id ?? '');
  const workspace = visitor.workspaces.find(({ id }) => id === proposal?.workspaceId);
  if (!proposal || !workspace || !reachesAll(workspace, proposal.accountIds)) throw refusal();
  return Object.assign(visitOf(ctx, visitor, workspace.id), { proposal });
}

/** Those of a proposal's own images that are still staged. */
export async function imagesOf({ db }: Deps, { plan, accountIds }: Proposal) {
  const digests = plan.rows.flatMap((row) =>
    row.steps.flatMap((step) => (step.op === 'upload' ? step.contentSha256 : [])),
  );
  return digests.length > 0
    ? (await listStagedMedia(db, accountIds)).filter(({ sha256 }) => digests.includes(sha256))
    : [];
}

export interface RowTrend {
  days: Trend;
  /** The account's day on which the row was applied. */
  changedOn?: string;
}

async function trendFor(visit: Visit, { row, steps }: RowView): Promise<[PlanRow['id'], RowTrend]> {
  const level = ENTITY_LEVELS.find((one) => one === row.entity.type);
  const account = (await visit.reach()).includingDisabled.find(({ id }) => id === row.account.id);
  if (!level || !account || !row.entity.id) return [row.id, { days: [] }];
  const subject = { level, entityId: row.entity.id, resultKind: row.evidence?.resultKind ?? 'purchases' };
  const appliedAt = steps.find((step) => step.appliedAt)?.appliedAt;
  const changedOn = appliedAt ? dayIn(account.timeZone, appliedAt) : undefined;
  return [row.id, { days: await trendOf(visit.deps.db, account, TREND_DAYS, subject), changedOn }];
}

export type Review = Awaited<ReturnType<typeof readReview>>;

/** All that the review page shows. */
export async function readReview(visit: ProposalVisit) {
  const { deps, proposal, workspace, visitor } = visit;
  const { db, clock } = deps;
  const [view, intents, policy, members, standing, images, isOfConsole] = await Promise.all([
    viewProposal(deps, proposal),
    listIntents(db, proposal.id),
    currentPolicy(db, workspace.id),
    listMembers(db, workspace.id),
    getStanding(db, proposal.id, clock.now()),
    imagesOf(deps, proposal),
    isConsoleCredential(db, proposal.credentialId),
  ]);
  const { rows } = proposal.plan;
  const { approver } = approvalTerms(rows, policy, standing.requesterRole);
  const charted = rows.length <= MOST_CARDS ? view.rows : [];
  return {
    visit,
    view,
    intents,
    effect: effectOf(view.rows.filter(({ state }) => state !== 'excluded').map(({ row }) => row)),
    approver,
    /** A person proposed it on these pages. An automation that was saved here has the console's credential too. */
    isByHand: isOfConsole && proposal.tool !== AUTOMATION_TOOL,
    requester: members.find(({ userId }) => userId === proposal.requesterId)?.email ?? 'a former member',
    mayDecide: !approverProblem(approver, proposal.requesterId, { ...workspace, userId: visitor.userId }, rows),
    /** Why nobody can approve it. */
    obstacle: standingProblem(standing)?.message,
    /** The digests of the images that are still staged. */
    staged: images.map(({ sha256 }) => sha256),
    trends: new Map(await Promise.all(charted.map((row) => trendFor(visit, row)))),
  };
}
