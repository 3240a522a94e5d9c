export const PROPOSAL_STATUSES = [
  'blocked',
  'awaiting_approval',
  'declined',
  'expired',
  'withdrawn',
  'suggested',
  'approved',
  'scheduled',
  'executing',
  'verifying',
  'landed',
  'partial',
  'failed',
  'uncertain',
  'unverified',
  'reverted',
] as const;
export type ProposalStatus = (typeof PROPOSAL_STATUSES)[number];

/** Approved, with steps still to send. */
export const isSending = (status: ProposalStatus): boolean =>
  status === 'approved' || status === 'scheduled' || status === 'executing';

/** Approved, with steps still to send or to read back. */
export const isUnderWay = (status: ProposalStatus): boolean => isSending(status) || status === 'verifying';

/** A proposal past its expiry is expired, whether or not a worker has recorded that yet. */
export const statusAt = (proposal: { status: ProposalStatus; expiresAt: Date }, now: Date): ProposalStatus =>
  proposal.status === 'awaiting_approval' && proposal.expiresAt <= now ? 'expired' : proposal.status;

export const STEP_STATES = [
  'pending',
  /** An intent is committed, and no outcome is known. */
  'sending',
  /** The platform has it, and no read has shown it yet. */
  'applied',
  /** Read back, while the platform still processes or reviews it. */
  'processing',
  'verified',
  'unverified',
  'uncertain',
  'failed',
  'blocked',
  'withdrawn',
  /** Never tried: the proposal closed, or a step that it needed did not succeed. */
  'skipped',
  /** Dropped by the approver. */
  'excluded',
] as const;
export type StepState = (typeof STEP_STATES)[number];

export const isOpen = (state: StepState): boolean =>
  state === 'pending' || state === 'sending' || state === 'applied' || state === 'processing';

/** A read has shown the step's result on the platform. */
export const hasSucceeded = (state: StepState): boolean => state === 'processing' || state === 'verified';

export const wasNotApplied = (state: StepState): boolean =>
  state === 'failed' || state === 'blocked' || state === 'withdrawn' || state === 'skipped';

/** The state of a row with several steps is that of the step which most needs attention. */
const BY_URGENCY: StepState[] = [
  'uncertain',
  'failed',
  'blocked',
  'unverified',
  'sending',
  'pending',
  'applied',
  'processing',
  'withdrawn',
  'skipped',
  'excluded',
];

export const rowState = (states: StepState[]): StepState =>
  BY_URGENCY.find((state) => states.includes(state)) ?? 'verified';

/** Where an approved proposal stands. `states` leaves out the pending steps that only a person can release. */
export function statusFromSteps(states: StepState[]): ProposalStatus {
  const has = (...wanted: StepState[]) => states.some((state) => wanted.includes(state));
  if (has('pending', 'sending')) return 'executing';
  if (has('applied', 'processing')) return 'verifying';
  if (has('uncertain')) return 'uncertain';
  if (has('unverified')) return 'unverified';
  if (has('verified')) return states.some(wasNotApplied) ? 'partial' : 'landed';
  if (has('failed')) return 'failed';
  return has('blocked') ? 'blocked' : 'withdrawn';
}

export const STATUS_MESSAGES: Record<ProposalStatus, string> = {
  blocked: 'Blocked. Nothing was changed; the reasons say why.',
  awaiting_approval: 'Nothing has changed yet. A person must open the approval link and approve before it expires.',
  declined: 'Declined. Nothing was changed.',
  expired: 'Nobody approved it in time. Nothing was changed.',
  withdrawn: 'Withdrawn. Nothing was changed.',
  suggested: 'Approved as a suggestion only. Nothing was changed.',
  approved: 'Approved, and about to be applied.',
  scheduled: 'Approved, and waiting for its start time.',
  executing: 'Approved, and being applied.',
  verifying: 'Sent to the platform, and being read back.',
  landed: 'Applied, and confirmed by reading the platform again.',
  partial: 'Some of it was applied and confirmed. The rest was not applied; each row says why.',
  failed: 'It could not be applied. Nothing was changed.',
  uncertain:
    'A write may or may not have taken effect. A person must settle it on the review page. Do not propose it again.',
  unverified: 'The platform accepted it, but reading it back did not confirm it. Check it on the platform.',
  reverted: 'Applied, and later undone.',
};

/** All that a proposal's workflow is told. */
export interface Progress {
  status: ProposalStatus;
  /** Until there is more to do, unless it is woken first. */
  waitMs: number;
  /** Something was applied whose results are to be observed. */
  observe?: boolean;
}
