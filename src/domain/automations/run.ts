import type { Message } from '../channels/message.js';
import type { Step } from './definition.js';

export type RunStatus =
  | 'queued'
  | 'running'
  | 'succeeded'
  /** Some data was stale or missing, or a step could not do all that it should. */
  | 'partial'
  | 'failed'
  /** Its author may no longer do this. */
  | 'blocked'
  /** Its time was too long ago, or the automation was changed under it. */
  | 'skipped';

export interface StepOutcome {
  type: Step['type'];
  status: 'done' | 'nothing_to_do' | 'skipped' | 'blocked' | 'failed';
  detail: string;
  /** What was proposed, a line each. */
  changes?: string[];
  /** Their rows, which a message need not list again. */
  keys?: string[];
  /** What matched and could not be proposed, with why. */
  leftOut?: string[];
  /** An account could not be reached. */
  isIncomplete?: true;
  actionIds?: string[];
  /** The same step makes another proposal after this one. */
  hasMore?: true;
  message?: Message;
  /** Set when the message was queued for a channel. */
  channelId?: string;
  answer?: string;
  tokens?: number;
}

export const wentWrong = ({ status }: StepOutcome): boolean => status === 'failed' || status === 'blocked';

/** What a step that was cut short had already proposed. */
export const partsOfOpenStep = (outcomes: StepOutcome[]): StepOutcome[] =>
  outcomes.slice(outcomes.findLastIndex(({ hasMore }) => !hasMore) + 1);
