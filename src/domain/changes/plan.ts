import type { Platform } from '../access/account.js';
import type { EntityRef, EntityType } from '../campaigns/entity.js';
import type { FieldName, Fields } from '../campaigns/fields.js';
import type { Post } from '../campaigns/post.js';
import { present, unique } from '../collections.js';
import type { AssetKind } from '../creatives/asset.js';
import { type MediaFile, mediaEntry } from '../creatives/media.js';
import type { Period } from '../days.js';
import type { MicrosText } from '../money.js';
import type { ResultKind } from '../reporting/figures.js';
import type { NegativeImpact } from '../reporting/search-terms/impact.js';
import type { ActionRequest } from './actions.js';
import type { Change } from './atomic.js';
import type { Names } from './atomic-preview.js';

/**
 * What will be done, as immutable data. The preview, the policy's input, the hash that an approval is bound to,
 * the read-back and the undo all come from it. Plans are stored: a change of shape needs a new `version`.
 */
export interface Plan {
  version: 1;
  title: string;
  rows: PlanRow[];
  /** What the planner left out or reused, for the approver. */
  notes: string[];
  /** The accounts that the notes may speak of. Only someone who reaches them too may see the proposal. */
  notedAccountIds?: string[];
  /** What was asked for through the account catalogue, and the evidence for it. */
  request?: ActionRequest;
  /** Set on a plan made from a campaign description. It has a row, of one step, for each upload, campaign, ad set and ad. */
  launch?: LaunchFacts;
  /** Set on a Google build or copy. `staysPaused` gives, by their ids in the request, what an activation leaves off. */
  build?: { staysPaused: string[] };
  /** Set if its rows alone cannot prepare it again: a sentence that says what to do instead. */
  redo?: string;
  undoes?: {
    actionId: string;
    /** Rows of that action that cannot be undone, because the entity was changed since. */
    skippedRowIds: string[];
    /** It is made of that action's `revert` rows, and was approved with it. */
    scheduled?: true;
  };
}

export interface LaunchFacts {
  /** The campaigns and ad sets that it builds under and does not create, as they were when it was planned. */
  existing: Record<string, Pick<Fields, 'name' | 'status' | 'dailyBudget' | 'lifetimeBudget'>>;
  /** What earlier attempts created, and this one takes over. */
  reused: EntityRef[];
  /** Digests of the topmost things that its description creates, by which another attempt at them is recognised. */
  roots: string[];
  /** Of the pages, pixels, audiences and languages that its rows give by id. */
  names?: Record<string, string>;
  /** The existing posts that its ads promote, as they were when it was planned. Absent if Meta did not show one. */
  posts?: Record<string, Post>;
  /** The account's, in which its schedules are shown. */
  timeZone?: string;
  /** Those of the plan's notes that are about earlier attempts. The others still hold when it is prepared again. */
  attemptNotes?: string[];
}

/** One change that a person can understand, and keep or drop. */
export interface PlanRow {
  id: string;
  account: { id: string; name: string; platform: Platform; currency: string; monthlyBudgetId?: string };
  /** `id` is null for something yet to be created. */
  entity: { type: EntityType; id: string | null; name: string; parentIds: string[] };
  /** Rows that must succeed first, unless the approver dropped them. */
  dependsOn: string[];
  notBefore?: string;
  /** On a scheduled row: the account's, in which its times are shown. */
  timeZone?: string;
  /** What puts this row back at its own `notBefore`, under the same approval. */
  revert?: PlanRow;
  /** Rows of one group are kept or dropped together. */
  group?: string;
  steps: Step[];
  budgets: BudgetFact[];
  evidence: Evidence | null;
  /** What its new negative keywords would have blocked. */
  negatives?: NegativeImpact;
  targets?: TargetMove[];
  /** On an undo: the row that this one reverses. */
  reverses?: { rowId: string; appliedAt: string };
}

/** A budget that a row changes, starts or stops. A lifetime budget counts as what is left of it for each day to go. */
export interface BudgetFact {
  ownerId: string;
  daily: MicrosText;
  dailyAfter?: MicrosText;
  /** The entities that must all be active for it to spend, and whether each one is. */
  switches: Record<string, boolean>;
  /** On a shared budget: the other campaigns that keep it spending. */
  otherSpenders?: string[];
  /** Whether lowering it makes room for other increases: not if it has no ad to spend on, or only a child is paused. */
  earnsRoom: boolean;
}

/** A change of the target that a campaign or an ad group bids by. A ROAS is in millionths, and 0 is no target. */
export interface TargetMove {
  id: string;
  owner: string;
  name: 'targetCpa' | 'targetRoas';
  before: MicrosText;
  after: MicrosText;
}

export interface Evidence extends Period {
  spend: MicrosText;
  results: number;
  resultKind: ResultKind;
}

interface StepBase {
  id: string;
  /** The state that the step must leave. */
  set: Fields;
}

export interface UpdateStep extends StepBase {
  op: 'update';
  target: EntityRef;
  /** The state that it must find, with every field that policy read. */
  expect: Fields;
  /** Fields that take the id which an earlier step produced. */
  from?: CreateStep['from'];
  /** Amounts that may have fallen since the plan was made, but not risen. */
  atMost?: Pick<Fields, 'relatedBudgets'>;
}

export interface CreateStep extends StepBase {
  op: 'create';
  type: Exclude<EntityType, AssetKind | 'negative_list'>;
  /** Fields that take the id which an earlier step produced. */
  from: Partial<Record<FieldName, string>>;
  /** On an ad: the entries that earlier upload steps add to `media`. */
  uploads?: { slot: string; kind: AssetKind; stepId: string }[];
  /** On a copy: its source's settings in the platform's own form, sent whole, since `set` cannot name them all. */
  carried?: Record<string, unknown>;
}

export interface UploadStep extends StepBase {
  op: 'upload';
  type: AssetKind;
  /** Names the bytes, which never enter a plan. Its result is the image's hash or the video's id. */
  contentSha256: string;
  /** Where the bytes are. Without it, they are an image that the account has staged. */
  file?: Pick<MediaFile, 'from' | 'id' | 'mimeType' | 'sizeBytes' | 'width' | 'height'>;
}

/** Many changes to one account, as one request that takes effect whole or not at all. Its `set` is empty. */
export interface AtomicStep extends StepBase {
  op: 'atomic';
  /** That of its row's entity. */
  type: EntityType;
  title: string;
  changes: Change[];
  names?: Names;
  /** The public addresses of the images that it uses, by asset id. */
  pictures?: Record<string, string>;
}

export type Step = UpdateStep | CreateStep | UploadStep | AtomicStep;

export const atomicStepOf = (row: PlanRow | undefined): AtomicStep | undefined =>
  row?.steps.find((step) => step.op === 'atomic');

export const typeOf = (step: Step): EntityType => (step.op === 'update' ? step.target.type : step.type);

const uploadsOf = (step: Step) => (step.op === 'create' ? step.uploads : undefined);

export const referencesOf = (step: Step): string[] =>
  step.op === 'upload' || step.op === 'atomic'
    ? []
    : [...Object.values(step.from ?? {}), ...(uploadsOf(step) ?? []).map(({ stepId }) => stepId)];

/** The step's fields, with the ids from earlier steps filled in. */
export function resolvedFields(step: Step, resultOf: (stepId: string) => string | null | undefined): Fields {
  if (step.op === 'upload' || step.op === 'atomic') return step.set;
  const idFrom = (stepId: string) => present(resultOf(stepId), `result of step ${stepId}`);
  const ids = Object.entries(step.from ?? {}).map(([name, stepId]) => [name, idFrom(stepId)]);
  const uploaded = uploadsOf(step)?.map(({ slot, kind, stepId }) => mediaEntry(slot, { kind, id: idFrom(stepId) }));
  return {
    ...step.set,
    ...Object.fromEntries(ids),
    ...(uploaded && { media: [...(step.set.media ?? []), ...uploaded] }),
  };
}

export const accountIdsOf = (rows: PlanRow[]): string[] => unique(rows.map((row) => row.account.id));

export const keptRows = (plan: Plan, excludedRowIds: string[]): PlanRow[] =>
  plan.rows.filter((row) => !excludedRowIds.includes(row.id));

export const updatesOf = (row: PlanRow): UpdateStep[] => row.steps.filter((step) => step.op === 'update');
