import { present } from '../../src/domain/collections.js';
import { later, MINUTE } from '../../src/domain/time.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import { draftInput } from '../support/drafts.js';
import type { Account, Rig } from './rig.js';

export type Random = () => number;

/** A round skips this much as its fault strikes, and again once that is over. Scheduled times come with a skip. */
export const SKIP_MS = 10 * MINUTE;

export const KINDS = ['build', 'update', 'batch', 'Google build', 'scheduled change', 'scheduled revert'] as const;
export type Kind = (typeof KINDS)[number];

export type Params = Record<string, string>;

/** A budget that is changed for a while. */
export interface Schedule {
  change: ProposalSummary;
  entityId: string;
  before: Params;
  during: Params;
  startAt?: string;
  revertAt: string;
}

/** One proposal that meets a fault, with what it should do to the sandbox. Each case of a round has an account to itself. */
export type Case = {
  account: Account;
  proposal: { actionId: string };
  /** The write that a wire fault is aimed at. */
  aim: { path: string; skip?: number };
} & (
  | { kind: 'build' | 'Google build'; proposal: ProposalSummary }
  | { kind: 'update' | 'batch'; proposal: ProposalSummary; updates: Map<string, Params> }
  | { kind: 'scheduled change' | 'scheduled revert'; schedule: Schedule }
);

const pick = <T>(items: readonly T[], random: Random) => items[Math.floor(random() * items.length)] as T;

/** Each of these flips between two values, so that rounds can go on for ever within policy. */
async function flipBudget({ meta }: Rig, account: Account) {
  const entityId = await meta.idOf(account.externalId, 'campaigns', 'Retargeting');
  const current = Number(await meta.field(entityId, 'daily_budget'));
  const next = current % 100 === 0 ? current - 1 : current + 1;
  const dailyBudget = ['JPY', 'HUF'].includes(account.currency) ? next : next / 100;
  return {
    row: { accountId: account.id, entityType: 'campaign', entityId, dailyBudget },
    before: { daily_budget: String(current) },
    params: { daily_budget: String(next) },
  };
}

async function flipStatus({ meta }: Rig, account: Account, name: string) {
  const entityId = await meta.idOf(account.externalId, 'ads', name);
  const status = (await meta.field(entityId, 'status')) === 'ACTIVE' ? 'PAUSED' : 'ACTIVE';
  return { row: { accountId: account.id, entityType: 'ad', entityId, status }, params: { status } };
}

async function build({ agent, meta, clock }: Rig, account: Account, name: string, random: Random): Promise<Case> {
  const input = { ...(await draftInput(meta, account, clock.now())), name };
  const aim = { path: `${account.externalId}/${pick(['campaigns', 'adsets', 'ads'], random)}` };
  return { kind: 'build', account, aim, proposal: await agent.propose('campaigns_create_draft', input) };
}

async function googleBuild({ agent }: Rig, account: Account, name: string): Promise<Case> {
  const dailyBudget = account.currency === 'JPY' ? 3000 : 20;
  const ad = {
    finalUrl: 'https://shop.example.com/boots',
    headlines: ['Winter boots', 'Warm and dry', 'Free returns'],
    descriptions: ['Boots for every trail.', 'Order today, walk tomorrow.'],
  };
  const proposal = await agent.propose('google_ads_build', {
    accountId: account.id,
    campaign: { name, type: 'search', dailyBudget, locations: ['US'], languages: ['en'] },
    adGroups: [{ name: 'Boots', keywords: ['[winter boots]'], ads: [ad] }],
  });
  // The first request at that address only validates.
  return { kind: 'Google build', account, proposal, aim: { path: `${account.externalId}/googleAds:mutate`, skip: 1 } };
}

async function updates(rig: Rig, account: Account, kind: 'update' | 'batch', random: Random): Promise<Case> {
  const all = [
    await flipBudget(rig, account),
    await flipStatus(rig, account, 'Readers'),
    await flipStatus(rig, account, 'Visitors'),
  ];
  const flips = kind === 'batch' ? all : [pick(all, random)];
  return {
    kind,
    account,
    proposal: await rig.agent.propose('changes_propose', { rows: flips.map(({ row }) => row) }),
    aim: { path: pick(flips, random).row.entityId },
    updates: new Map(flips.map(({ row, params }) => [row.entityId, params])),
  };
}

/** It is approved here, so that it is the first skip of time which sets the change, or else its revert, going. */
async function scheduled(rig: Rig, account: Account, kind: 'scheduled change' | 'scheduled revert'): Promise<Case> {
  const { agent, clock } = rig;
  const { row, before, params: during } = await flipBudget(rig, account);
  const after = (skips: number) => later(clock.now(), skips * SKIP_MS).toISOString();
  const times = kind === 'scheduled change' ? { startAt: after(1), revertAt: after(2) } : { revertAt: after(1) };
  const change = await agent.propose('changes_propose', { rows: [row], ...times });
  await rig.approve(change);
  const proposal = kind === 'scheduled change' ? change : present((await agent.finished(change)).revert, 'revert');
  const schedule = { change, entityId: row.entityId, before, during, ...times };
  return { kind, account, proposal, aim: { path: row.entityId }, schedule };
}

export function proposeCase(rig: Rig, kind: Kind, account: Account, name: string, random: Random): Promise<Case> {
  if (kind === 'build') return build(rig, account, name, random);
  if (kind === 'Google build') return googleBuild(rig, account, name);
  return kind === 'update' || kind === 'batch' ? updates(rig, account, kind, random) : scheduled(rig, account, kind);
}
