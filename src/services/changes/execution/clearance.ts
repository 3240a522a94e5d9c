import type { PlanRow } from '../../../domain/changes/plan.js';
import { later, SECOND } from '../../../domain/time.js';
import { inWaves } from '../../../domain/waves.js';
import type { Receipt, SendPermit } from '../../../providers/platform.js';
import type { PlatformError } from '../../../providers/platform-error.js';
import { type EntityTraffic, entityTraffic, listIntents } from '../../../store/changes/intents.js';
import type { StepPatch } from '../../../store/changes/steps.js';
import type { Upload } from '../../../store/changes/uploads.js';
import { byProposal, type Task } from './task.js';

/** What a look at the platform, just before the intent, has to say. */
export type Clearance = Request | { instead: StepPatch } | { alreadyThere: string };

/** The one request that a step wants an intent for. */
export interface Request {
  seen?: Sighting;
  /** The row with the facts of the same read, which policy then judges in place of the plan's. */
  row?: PlanRow;
  write(permit: SendPermit): Promise<Receipt>;
  /** Committed with the intent. */
  upload?: Upload;
  sequel?(answer: Receipt | PlatformError): Sequel;
}

/** Committed with the answer, if the step is still waiting for it. */
export interface Sequel {
  upload?: Upload;
  /** In place of the move that the answer would make. */
  patch?: StepPatch;
}

/** The read that an update or an upload rests on. */
export interface Sighting {
  entityKey: string;
  /** The entity's last write, as of just before the read. */
  lastIntentId: string | null;
  readAt: Date;
  updatedAt: string | null;
}

export const trafficOf = inWaves<{ task: Task; entityKey: string; since: Date }, EntityTraffic>(byProposal, (wave) =>
  entityTraffic(wave[0].task.deps.db, wave),
);

export const whileBusy = (now: Date, message: string): Clearance => ({
  instead: { dueAt: later(now, SECOND), reason: { code: 'entity_busy', message } },
});

export async function mayHaveBeenApplied({ deps, proposal, record }: Task): Promise<boolean> {
  if (proposal.voidedAt) return true;
  const intents = record.intentId ? await listIntents(deps.db, record.proposalId, record.id) : [];
  return intents.some(({ outcome }) => outcome !== 'refused');
}
