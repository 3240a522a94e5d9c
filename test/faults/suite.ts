import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isUnderWay } from '../../src/domain/changes/status.js';
import { present, unique } from '../../src/domain/collections.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { decideByHook } from '../support/agent.js';
import { runCli } from '../support/cli.js';
import { type Case, KINDS, type Kind, proposeCase, type Random, SKIP_MS } from './cases.js';
import { type Fault, PERMANENT_REFUSAL } from './faults.js';
import { violationsIn, type Write } from './judge.js';
import { persistently, type Rig, startRig } from './rig.js';

const STUCK_AFTER_MS = 120_000;
const LATENCY_MS = 60;
const AWAITING_KINDS = KINDS.filter((kind) => !kind.startsWith('scheduled'));

export interface SuiteOptions {
  seed: string;
  faults: Fault[];
  /** It plays the faults again and again, until this many proposals have met one. */
  proposals: number;
  /** How many proposals of each kind a round has. */
  perKind: Record<Fault['strikes'], number>;
  onRound?(line: string): void;
}

export interface Report {
  /** One for each proposal that met a fault. */
  outcomes: { fault: string; kind: Kind; status: string }[];
  /** Updates that the sandbox took more than once, always with the same value. */
  resentUpdates: number;
  violations: string[];
}

function seeded(seed: string): Random {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

export async function runFaultSuite(options: SuiteOptions, cleanup: Cleanup): Promise<Report> {
  const most = Math.max(...Object.values(options.perKind));
  const rig = await startRig({ meta: most * (KINDS.length - 1) + 1, google: most + 1 }, cleanup);
  // A long run skips days, over which the figures age.
  await runCli(['policy', 'set', 'increaseNeedsResults=false'], { env: rig.env });
  const random = seeded(options.seed);
  const report: Report = { outcomes: [], resentUpdates: 0, violations: [] };
  while (report.outcomes.length < options.proposals) {
    for (const fault of options.faults) {
      await playRound(rig, fault, options.perKind[fault.strikes], random, report);
      options.onRound?.(`${report.outcomes.length} proposals, ${report.violations.length} violations: ${fault.name}`);
    }
  }
  const audit = await runCli(['audit', 'verify'], { env: rig.env });
  if (audit.code !== 0) report.violations.push(`the audit chain broke: ${audit.stdout}`);
  return report;
}

/** In a random order, so that a trap in a worker is sprung now by one kind, now by another. One more is never approved. */
async function proposeRound(rig: Rig, perKind: number, name: string, random: Random) {
  const free = [...rig.accounts];
  function propose(kind: Kind) {
    const index = free.findIndex(({ platform }) => platform === (kind === 'Google build' ? 'google_ads' : 'meta'));
    return proposeCase(rig, kind, present(free.splice(index, 1)[0], 'account'), name, random);
  }
  const cases: Case[] = [];
  for (const kind of Array.from({ length: perKind }, () => KINDS).flat())
    cases.splice(Math.floor(random() * (cases.length + 1)), 0, await propose(kind));
  const unapproved = await propose(AWAITING_KINDS[Math.floor(random() * AWAITING_KINDS.length)] as Kind);
  return { cases, unapproved };
}

async function playRound(rig: Rig, fault: Fault, perKind: number, random: Random, report: Report): Promise<void> {
  const { meta, google, clock } = rig;
  const startedAt = clock.now().toISOString();
  const { cases, unapproved } = await proposeRound(rig, perKind, `Round ${report.outcomes.length}`, random);
  const violation = (text: string) => report.violations.push(`${fault.name}: ${text}`);

  await meta.configure({ latencyMs: LATENCY_MS });
  function release() {
    clock.skip(SKIP_MS);
    return Promise.all(cases.map((one) => ('schedule' in one ? rig.wake(one.proposal) : rig.approve(one.proposal))));
  }
  await fault.play({ rig, cases, random, release });
  const outcomes = await atRest(
    rig,
    cases.map(({ proposal }) => proposal),
  );
  if ((await meta.state()).faults.length > 0) violation('a fault never struck');
  await meta.clearFaults();
  await meta.configure({ latencyMs: 0, readLagMs: 0 });

  await persistently(() => decideByHook(rig.hook, unapproved.proposal as ProposalSummary, { decision: 'decline' }));
  const reverts = outcomes.flatMap(({ revert }) => revert ?? []);
  clock.skip(SKIP_MS);
  await Promise.all(reverts.map(rig.wake));
  await atRest(rig, reverts);

  const all: Write[] = [...(await meta.writes()), ...(await google.writes())].filter(({ at }) => at >= startedAt);
  const writesIn = ({ account }: Case) =>
    all.filter((write) => ('accountId' in write ? write.accountId : write.customerId) === account.externalId);
  if (writesIn(unapproved).length > 0) violation('a write without approval');
  for (const [index, one] of cases.entries()) {
    const [outcome, writes] = [outcomes[index] as ProposalSummary, writesIn(one)];
    const updates = writes.flatMap(({ op, id, params }) => (op === 'update' ? JSON.stringify([id, params]) : []));
    report.outcomes.push({ fault: fault.name, kind: one.kind, status: outcome.status });
    report.resentUpdates += updates.length - unique(updates).length;
    for (const text of await violationsIn(rig, one, { outcome, writes, wasRefused: fault === PERMANENT_REFUSAL }))
      violation(text);
  }
}

async function atRest({ agent }: Rig, proposals: { actionId: string }[]): Promise<ProposalSummary[]> {
  const giveUpAt = performance.now() + STUCK_AFTER_MS;
  const statusOf = (proposal: { actionId: string }) => persistently(() => agent.status(proposal));
  for (const one of proposals)
    while (isUnderWay((await statusOf(one)).status) && performance.now() < giveUpAt) await sleep(100);
  return Promise.all(proposals.map(statusOf));
}
