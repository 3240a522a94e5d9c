import type { FieldName } from '../campaigns/fields.js';
import type { StepOf } from './definition.js';
import type { Row } from './reading.js';

type Propose = StepOf<'propose'>;

/** What an automation's proposals give as their tool. */
export const AUTOMATION_TOOL = 'automation';

/** Pausing and resuming share a cooldown, across automations, so that two rules cannot take turns at one ad. */
export const FIELD_CHANGED: Record<Propose['change'], FieldName> = {
  pause: 'status',
  resume: 'status',
  budget: 'dailyBudget',
  negative_keyword: 'negativeKeywords',
};

export const entityKey = (accountId: string | undefined, entityId: string | undefined): string =>
  `${accountId}:${entityId}`;

/** What a cooldown is kept for. Several findings can name one entity. */
export const subjectOf = ({ change }: Propose, row: Row): string =>
  change === 'negative_keyword' ? row.key : entityKey(row.account?.id, row.target?.id);

export const describeChange = ({ change, percent = 0 }: Propose): string =>
  ({
    pause: 'Pause',
    resume: 'Resume',
    budget: `${percent > 0 ? 'Raise' : 'Lower'} the daily budget by ${Math.abs(percent)}%`,
    negative_keyword: 'Add a negative keyword',
  })[change];

/** The first `most` rows that a step may act on, each subject once, and how many others there are of each kind. */
export function chooseRows(step: Propose, rows: Row[], isResting: (subject: string) => boolean, most: number) {
  const chosen = new Map<string, Row>();
  const held: Row[] = [];
  const counts = { resting: 0, beyond: 0 };
  for (const row of rows) {
    const subject = subjectOf(step, row);
    if (row.held) held.push(row);
    else if (chosen.has(subject)) continue;
    else if (isResting(subject)) counts.resting++;
    else if (chosen.size < most) chosen.set(subject, row);
    else counts.beyond++;
  }
  return { chosen: [...chosen.values()], held, ...counts };
}
