import { randomUUID } from 'node:crypto';
import type { Platform } from '../../domain/access/account.js';
import { campaignDescription } from '../../domain/campaigns/description.js';
import { shapeFaults } from '../../domain/campaigns/documents.js';
import { buildDescription } from '../../domain/campaigns/google-ads/build/description.js';
import type { Fault } from '../../domain/campaigns/launch.js';
import { Faulty } from '../../domain/changes/atomic.js';
import type { Plan } from '../../domain/changes/plan.js';
import { text } from '../../domain/inputs.js';
import { Refusal } from '../../domain/refusal.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import {
  type Draft,
  type DraftHead,
  deleteDraft,
  findDraft,
  listDrafts,
  saveDraft,
} from '../../store/campaigns/drafts.js';
import { inTransaction } from '../../store/database.js';
import type { Reach } from '../access/accounts.js';
import { planGoogleBuild } from '../changes/planners/google-build.js';
import { draftLaunch } from '../changes/planners/launch/index.js';
import type { Deps } from '../deps.js';
import { attemptsOf, changedMeanwhile, checkClosed, draftNamed, noSuchDraft } from './publish.js';

const MOST_DRAFTS = 200;

async function requireDraft(deps: Deps, accountIds: string[], id: string, field = 'draftId'): Promise<DraftHead> {
  const draft = await draftNamed(deps, accountIds, id, field);
  if (!draft) throw noSuchDraft(field);
  return draft;
}

export function faultsOfShape(platform: Platform, source: unknown): Fault[] {
  const { error } = (platform === 'meta' ? campaignDescription : buildDescription).safeParse(source);
  return error ? shapeFaults(error) : [];
}

function nameIn(source: Draft['source']): string {
  const [first] = Array.isArray(source.campaigns) ? source.campaigns : [source.campaign];
  return text(400).safeParse(first?.name ?? source.name).data ?? 'Untitled';
}

interface Saving {
  draftId?: string;
  clientId?: string;
  source: Draft['source'];
}

/** Replaces the draft that either id names, or makes one. It need not be complete, and must be validated again. */
export async function storeDraft(
  deps: Deps,
  account: ConnectedAccount,
  { draftId, clientId, source }: Saving,
): Promise<Draft> {
  const all = await listDrafts(deps.db, { accountIds: [account.id] });
  const current = draftId
    ? await requireDraft(deps, [account.id], draftId)
    : all.find((draft) => draft.clientId === clientId);
  if (current && clientId && current.clientId !== clientId)
    throw new Refusal(
      'invalid_draft',
      `campaignClientId: this draft's is "${current.clientId}", and it cannot change.`,
    );
  if (current) checkClosed(deps, await attemptsOf(deps, current));
  else if (all.filter(({ actionId }) => !actionId).length >= MOST_DRAFTS)
    throw new Refusal(
      'too_many_drafts',
      `An account keeps at most ${MOST_DRAFTS} unpublished drafts. Delete some first.`,
    );

  const id = current?.id ?? randomUUID();
  const draft = {
    id,
    accountId: account.id,
    clientId: clientId ?? id,
    actionId: null,
    ...current,
    name: nameIn(source),
    source,
    revision: (current?.revision ?? 0) + 1,
    faultCount: null,
    updatedAt: deps.clock.now(),
  };
  if (!(await saveDraft(deps.db, draft))) throw changedMeanwhile();
  return draft;
}

interface Trial {
  faults: Fault[];
  plan?: Plan;
}

async function tryOut(deps: Deps, account: ConnectedAccount, source: unknown, resumes: string[]): Promise<Trial> {
  const faults = faultsOfShape(account.platform, source);
  if (faults.length > 0) return { faults };
  if (account.platform === 'meta') return draftLaunch(deps, account, campaignDescription.parse(source), { resumes });
  try {
    return { faults, plan: await planGoogleBuild(deps, account, buildDescription.parse(source)) };
  } catch (error) {
    if (!(error instanceof Faulty)) throw error;
    return { faults: error.faults.map((fault) => ({ ...fault, code: error.code })) };
  }
}

/** Runs every check that publishing would, and records the verdict. */
export async function validateDraft(deps: Deps, reach: Reach, id: string): Promise<Trial & { draft: Draft }> {
  const stored = await findDraft(deps.db, (await requireDraft(deps, reach.ids, id)).id);
  if (!stored) throw noSuchDraft('draftId');
  const attempts = await attemptsOf(deps, stored);
  checkClosed(deps, attempts);
  const resumes = attempts.map((attempt) => attempt.id);
  const { faults, plan } = await tryOut(deps, reach.require(stored.accountId), stored.source, resumes);
  const draft = { ...stored, revision: stored.revision + 1, faultCount: faults.length };
  if (!(await saveDraft(deps.db, draft))) throw changedMeanwhile();
  return { draft, faults, plan };
}

/** All or none. What they have created on the platform stays. */
export async function deleteDrafts(deps: Deps, accountIds: string[], ids: string[]): Promise<DraftHead[]> {
  const drafts = new Map<string, DraftHead>();
  for (const [index, id] of ids.entries()) {
    const draft = await requireDraft(deps, accountIds, id, `campaignClientIds[${index}]`);
    checkClosed(deps, await attemptsOf(deps, draft));
    drafts.set(draft.id, draft);
  }
  await inTransaction(deps.db, async (transaction) => {
    for (const draft of drafts.values()) if (!(await deleteDraft(transaction, draft))) throw changedMeanwhile();
  });
  return [...drafts.values()];
}
