import type { ComponentChildren } from 'preact';
import type { ProposalStatus, StepState } from '../../../domain/changes/status.js';
import { capitalised } from '../../../domain/text.js';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

/** `awaiting_approval` as `Awaiting approval`. */
export const inWords = (name: string): string => capitalised(name.replaceAll('_', ' '));

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

const TONES: Partial<Record<ProposalStatus | StepState, Tone>> = {
  landed: 'good',
  verified: 'good',
  awaiting_approval: 'warn',
  partial: 'warn',
  approved: 'info',
  scheduled: 'info',
  executing: 'info',
  verifying: 'info',
  sending: 'info',
  applied: 'info',
  processing: 'info',
  uncertain: 'bad',
  unverified: 'bad',
  failed: 'bad',
  blocked: 'bad',
};

export const toneOf = (state: ProposalStatus | StepState): Tone => TONES[state] ?? 'plain';

export const StatusBadge = ({ state }: { state: ProposalStatus | StepState }) => (
  <Badge tone={toneOf(state)}>{inWords(state)}</Badge>
);
