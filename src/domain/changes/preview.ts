import { nounOn } from '../campaigns/entity.js';
import { describeValue, FIELD_LABELS, type FieldName, type FieldValue, namesIn } from '../campaigns/fields.js';
import { atomicStepOf, type PlanRow, type Step, typeOf, updatesOf } from './plan.js';

export interface FieldChange {
  field: FieldName;
  label: string;
  /** Undefined on something new. */
  before: FieldValue | undefined;
  after: FieldValue | undefined;
}

export const changesOf = (step: Step): FieldChange[] =>
  namesIn(step.set).map((field) => ({
    field,
    label: FIELD_LABELS[field],
    before: step.op === 'update' ? step.expect[field] : undefined,
    after: step.set[field],
  }));

const VERBS = { update: 'Change', create: 'Create', upload: 'Upload' };

export const stepTitle = (step: Step, { platform }: PlanRow['account']): string =>
  step.op === 'atomic' ? step.title : `${VERBS[step.op]} ${nounOn(platform, typeOf(step))}`;

/** One line: `Daily budget of campaign "Prospecting": USD 100.00 to USD 120.00`. */
export function rowTitle(row: PlanRow): string {
  const atomic = atomicStepOf(row);
  if (atomic) return atomic.title;
  const subject = `${nounOn(row.account.platform, row.entity.type)} "${row.entity.name}"`;
  const [step] = updatesOf(row);
  if (row.steps.every(({ op }) => op === 'upload')) return `Upload ${subject}`;
  if (!step) return `Create ${subject}, paused`;
  const changes = changesOf(step);
  const [only] = changes;
  if (!only || changes.length > 1) return `Change ${subject}`;
  if (only.field === 'status') return `${only.after === 'paused' ? 'Pause' : 'Resume'} ${subject}`;
  const [from, to] = [only.before, only.after].map((value) => describeValue(only.field, value, row.account.currency));
  return `${only.label} of ${subject}: ${from} to ${to}`;
}
