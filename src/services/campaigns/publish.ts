import { type CampaignDescription, campaignDescription } from '../../domain/campaigns/description.js';
import { type BuildDescription, buildDescription } from '../../domain/campaigns/google-ads/build/description.js';
import type { Plan } from '../../domain/changes/plan.js';
import { type ProposalStatus, statusAt } from '../../domain/changes/status.js';
import { Refusal } from '../../domain/refusal.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { type DraftHead, findDraft, listDrafts, saveDraft } from '../../store/campaigns/drafts.js';
import { listAttempts } from '../../store/campaigns/launches.js';
import { lockProposal, type Proposal, updateProposal } from '../../store/changes/proposals.js';
import type { Db } from '../../store/database.js';
import type { Reach } from '../access/accounts.js';
import { planGoogleBuild } from '../changes/planners/google-build.js';
import { planLaunch } from '../changes/planners/launch/index.js';
import { planWhatIsMissing } from '../changes/prepare-again.js';
import type { Deps } from '../deps.js';
import { findLaunch } from './launches.js';

export interface Publication {
  plan: Plan;
  reason: string;
  /** Must commit with the proposal. Of two that were planned at once, it lets one through. */
  record(transaction: Db, proposal: Proposal): Promise<void>;
}

const FOLLOW = 'Follow it with jobs_status.';
const OPEN: Partial<Record<ProposalStatus, string>> = {
  awaiting_approval: 'A person can approve it, or changes_withdraw takes it back.',
  approved: FOLLOW,
  scheduled: FOLLOW,
  executing: FOLLOW,
  uncertain: 'A person must settle it on its page first.',
};

export const changedMeanwhile = () =>
  new Refusal(
    'conflict',
    'The draft was changed or published by another call just now. Look at it with campaign_drafts.',
    true,
  );

/** Refuses while an attempt may still create something. */
export function checkClosed({ clock, publicUrl }: Deps, attempts: Proposal[]): void {
  for (const attempt of attempts) {
    const status = statusAt(attempt, clock.now());
    const where = `Action ${attempt.id} publishes this already, and is ${status}: ${publicUrl}/actions/${attempt.id}`;
    if (OPEN[status]) throw new Refusal('already_publishing', `${where} ${OPEN[status]}`, true);
  }
}

export const attemptsOf = async ({ db }: Deps, { actionId }: Pick<DraftHead, 'actionId'>): Promise<Proposal[]> =>
  actionId ? listAttempts(db, actionId) : [];

/** The page's "Prepare again" sets the same link, so it and a publication can never both follow one attempt. */
async function succeed(transaction: Db, earlier: Proposal, { id }: Proposal): Promise<void> {
  if ((await lockProposal(transaction, earlier.id)).successorId) throw changedMeanwhile();
  await updateProposal(transaction, earlier.id, { successorId: id });
}

/** Plans whatever the draft's earlier attempts have not created. */
export async function planPublication(
  deps: Deps,
  account: ConnectedAccount,
  draft: Omit<DraftHead, 'faultCount' | 'updatedAt'>,
  source: CampaignDescription | BuildDescription,
): Promise<Publication> {
  const attempts = await attemptsOf(deps, draft);
  checkClosed(deps, attempts);
  const resumes = attempts.map(({ id }) => id);
  const plan =
    'campaign' in source
      ? await planGoogleBuild(deps, account, source)
      : (await planLaunch(deps, account, source, { resumes })).plan;
  const latest = attempts.at(-1);
  return {
    plan,
    reason: latest?.reason ?? `Publish the draft "${draft.name}".`,
    async record(transaction, proposal) {
      const published = {
        revision: draft.revision + 1,
        actionId: draft.actionId ?? proposal.id,
        updatedAt: proposal.createdAt,
      };
      if (!(await saveDraft(transaction, { ...draft, ...published, source, faultCount: 0 }))) throw changedMeanwhile();
      if (latest) await succeed(transaction, latest, proposal);
    },
  };
}

/** By our id or the client's, which two accounts may share. */
export async function draftNamed(
  { db }: Deps,
  accountIds: string[],
  id: string,
  field: string,
): Promise<DraftHead | undefined> {
  const [draft, other] = await listDrafts(db, { accountIds, ids: [id] });
  if (other) throw new Refusal('ambiguous_id', `${field}: several drafts have the id "${id}". Use the draftId of one.`);
  return draft;
}

/** Takes a draft's id, or that of a launch by any tool. */
export async function planPublishing(deps: Deps, reach: Reach, userId: string, id: string): Promise<Publication> {
  const named = await draftNamed(deps, reach.ids, id, 'draftId');
  const launch = await findLaunch(deps, reach, named?.id ?? id);
  const head = named ?? launch?.draft;
  const draft = head && (await findDraft(deps.db, head.id));
  if (draft) {
    const account = reach.require(draft.accountId);
    if (draft.faultCount !== 0) {
      const why = draft.faultCount ? 'had faults when it was validated' : 'has not been validated since it was saved';
      throw new Refusal(
        'draft_not_validated',
        `draftId: the draft ${why}. Run campaign_drafts with the operation validate.`,
      );
    }
    return planPublication(
      deps,
      account,
      draft,
      (account.platform === 'meta' ? campaignDescription : buildDescription).parse(draft.source),
    );
  }
  if (!launch) throw noSuchDraft('draftId');
  const { attempts, latest } = launch;
  checkClosed(deps, attempts);
  return {
    plan: await planWhatIsMissing(deps, latest, userId),
    reason: latest.reason,
    record: (transaction, proposal) => succeed(transaction, latest, proposal),
  };
}

export const noSuchDraft = (field: string) =>
  new Refusal('not_found', `${field}: there is no such draft within this call's access. campaign_drafts lists them.`);
