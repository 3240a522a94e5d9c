import type { Message } from '../channels/message.js';
import { unique } from '../collections.js';
import type { Reason } from '../refusal.js';
import { capitalised, firstLines, visibleText } from '../text.js';
import type { Source, StepOf } from './definition.js';
import { describeRow } from './presenting.js';
import type { Found, Row } from './reading.js';
import { type StepOutcome, wentWrong } from './run.js';

export const LINES_SHOWN = 15;
const NOTES_SHOWN = 4;

export function describeDays(source: Source): string {
  if (!('days' in source)) return '';
  const today = source.type === 'ad_metrics' && source.includeToday;
  if (source.days === 0) return ', today so far';
  return `, ${source.days === 1 ? 'yesterday' : `last ${source.days} days`}${today ? ' and today' : ''}`;
}

export const headingOf = (source: Source): string => capitalised(source.id.replaceAll('_', ' ')) + describeDays(source);

export const reportedKey = ({ id }: Source, { key }: Row): string => `${id}:${key}`;

/** A warning's first sentence. The rest can quote a platform, whose words differ each time. */
const gistOf = (warning: string) => visibleText(/^(?:"[^"]*"|[^.]|\.(?! ))*/.exec(warning.slice(0, 300))?.[0] ?? '');

interface Named {
  id: string;
  workspaceId: string;
  name: string;
}

export const pageOfAutomation = ({ id, workspaceId }: Named): string => `/workspaces/${workspaceId}/automations/${id}`;

const linkTo = (automation: Named) => ({ label: 'Open the automation', path: pageOfAutomation(automation) });

export interface Composed {
  message: Message;
  /** What it tells of, which its cooldown keeps from being told again. */
  subjects: string[];
}

/** What a message step has to say, if anything: new rows, what earlier steps did, and what could not be checked. */
export function composeMessage(
  automation: Named,
  step: StepOf<'message'>,
  found: Found[],
  earlier: StepOutcome[],
  isResting: (subject: string) => boolean,
): Composed | undefined {
  const isNew = (subject: string) => step.always || !isResting(subject);
  const told = new Set(earlier.flatMap(({ keys = [] }) => keys));
  const isListed = (key: string) => !told.has(key) && isNew(key);
  const listed = found
    .map(({ source, rows }) => ({ source, rows: rows.filter((row) => isListed(reportedKey(source, row))) }))
    .filter(({ rows }) => rows.length > 0);
  const gaps = unique(found.flatMap((one) => one.gaps));
  const troubles = earlier.flatMap((one) => [...(wentWrong(one) ? [one.detail] : []), ...(one.leftOut ?? [])]);
  const proposed = earlier.filter(({ changes }) => changes?.length);
  const answers = earlier.flatMap(({ answer }) => answer ?? []);
  const warnings = [...gaps, ...troubles].map(gistOf);
  const hasNews = listed.length + proposed.length + answers.length > 0 || warnings.some(isNew);
  if (!hasNews && !step.always) return undefined;

  const sections = [
    ...proposed.map(({ detail, changes = [] }) => ({ heading: detail, lines: firstLines(changes, LINES_SHOWN) })),
    ...listed.map(({ source, rows }) => ({
      heading: headingOf(source),
      lines: firstLines(
        rows.map((row, index) => (index < LINES_SHOWN ? describeRow(source, row) : '')),
        LINES_SHOWN,
      ),
    })),
    { heading: 'Not done', lines: firstLines(troubles, LINES_SHOWN) },
    {
      heading: 'Not checked',
      lines: [
        ...firstLines(gaps, LINES_SHOWN),
        ...firstLines(
          found.flatMap(({ notes }) => notes),
          NOTES_SHOWN,
        ),
      ],
    },
  ].filter(({ lines }) => lines.length > 0);
  const [actionId, ...otherActions] = proposed.flatMap(({ actionIds = [] }) => actionIds);
  const quiet = sections.length + answers.length === 0 ? ['Nothing to report.'] : [];
  // Its own text speaks of what was found, so it is left out of a message that only warns.
  const introduction = step.text && (step.always || listed.length + proposed.length > 0) ? [step.text] : [];
  return {
    message: {
      title: automation.name,
      tone: step.always && warnings.length === 0 ? 'neutral' : 'warning',
      text: [...introduction, ...answers.map((answer) => `Written by a model: ${answer}`), ...quiet],
      sections,
      link:
        actionId && otherActions.length === 0
          ? { label: 'Review the proposal', path: `/actions/${actionId}` }
          : linkTo(automation),
    },
    subjects: [
      ...told,
      ...listed.flatMap(({ source, rows }) => rows.map((row) => reportedKey(source, row))),
      ...warnings,
    ],
  };
}

export const stopNotice = (automation: Named, why: Reason): Message => ({
  title: `${automation.name} has stopped`,
  tone: 'alert',
  text: [why.message, 'Until an owner or admin does, it checks nothing. Disabling it ends these notices.'],
  link: linkTo(automation),
});
