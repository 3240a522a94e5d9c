import type { Verbatim } from '../domain/campaigns/description.js';
import type { Treatment } from '../domain/campaigns/google-ads/split-test.js';
import type { Fault } from '../domain/changes/atomic.js';
import type { Period } from '../domain/days.js';

export interface ExperimentDesign {
  /** No other experiment of the account may have it. */
  name: string;
  campaignId: string;
  channel: string;
  /** Percentages, A's first. */
  shares: number[];
  /** Provisional: the launch sets the real ones. */
  days: Period;
  treatment: Treatment;
}

/**
 * Google's experiments. Each is an entity of the type `study`: it is created with a draft of its campaign, and a second
 * create puts the treatment into that draft. Its status starts it and ends it. Nothing here writes.
 */
export interface Experiments {
  /** What Google would refuse, as far as it can tell before the draft exists. */
  validate(design: ExperimentDesign): Promise<Fault[]>;
  /** The two creates, in their order. */
  draft(design: ExperimentDesign): [Verbatim, Verbatim];
  /** Null if the account no longer has it. */
  read(id: string, treatment: Treatment): Promise<Running | null>;
}

export interface Running {
  /** Its last day, which is earlier than planned if someone ended it. */
  endsOn: string | undefined;
  /** The campaign, ad group or ad that delivers as variant B. Null until it is launched, or if it was changed since. */
  variantId: string | null;
}
