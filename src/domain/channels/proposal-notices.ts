import { nounOn } from '../campaigns/entity.js';
import { describeValue } from '../campaigns/fields.js';
import { type Plan, type PlanRow, updatesOf } from '../changes/plan.js';
import { changesOf, rowTitle } from '../changes/preview.js';
import { describeSchedule, showTime } from '../changes/schedule.js';
import { dailySpendByCurrency } from '../changes/spend.js';
import { type ProposalStatus, STATUS_MESSAGES } from '../changes/status.js';
import { unique } from '../collections.js';
import { formatMoney } from '../money.js';
import type { Reason } from '../refusal.js';
import { abridged, capitalised, firstLines } from '../text.js';
import { fitted, inert } from './inert.js';
import { MOST_LINE } from './letter.js';
import type { Message } from './message.js';

const MOST_LINES = 25;
const MOST_REASON = 400;

export interface Proposed {
  id: string;
  plan: Plan;
  planHash: string;
  clientName: string;
  reason: string;
  mode: string;
  expiresAt: Date;
}

const linkTo = ({ id }: Proposed, label: string) => ({ label, path: `/actions/${id}` });

/** Every field that a row changes, with its account if there are several. */
function linesOf(rows: PlanRow[]): string[] {
  const isMixed = unique(rows.map(({ account }) => account.id)).length > 1;
  return rows.map((row) => {
    const { account, entity } = row;
    const changes = updatesOf(row)
      .flatMap(changesOf)
      .map(({ field, label, before, after }) => {
        const [from, to] = [before, after].map((value) => describeValue(field, value, account.currency));
        return `${label} ${from} to ${to}`;
      });
    const line =
      changes.length > 1
        ? `Change ${nounOn(account.platform, entity.type)} "${entity.name}": ${changes.join('; ')}`
        : rowTitle(row);
    return isMixed ? `${account.name}: ${line}` : line;
  });
}

const accountsOf = (rows: PlanRow[]) => ({
  label: 'Account',
  value: abridged(unique(rows.map(({ account }) => account.name)), 3),
});

/** Asks for a decision. With `minutesLeft`, it is the reminder. */
export function pendingNotice(proposal: Proposed, timeZone: string, minutesLeft?: number): Message {
  const { plan, planHash, clientName, reason, expiresAt, mode } = proposal;
  const spend = dailySpendByCurrency(plan.rows).map(({ currency, before, after }) => ({
    label: 'Daily spend',
    value: `${formatMoney(before, currency)} to ${formatMoney(after, currency)}`,
  }));
  const sections = [
    { heading: 'Changes', lines: linesOf(plan.rows) },
    { heading: 'When', lines: describeSchedule(plan.rows) },
    { heading: 'Notes', lines: plan.notes },
  ];
  // What creates ads, edits their structure or swaps a creative has more to see than a line can hold.
  const isWhole =
    plan.rows.every(({ steps }) => steps.every((step) => step.op === 'update' && !step.set.creativeId)) &&
    sections.every(({ lines }) => lines.length <= MOST_LINES && lines.every((line) => inert(line).length <= MOST_LINE));
  return {
    title: `${minutesLeft === undefined ? 'Approval needed' : `Expires in ${minutesLeft} min`}: ${plan.title}`,
    tone: 'warning',
    facts: [
      accountsOf(plan.rows),
      { label: 'Proposed by', value: clientName },
      { label: 'Expires', value: showTime(expiresAt, timeZone) },
      ...spend,
    ],
    text: [
      ...(mode === 'suggest' ? ['This is a suggestion only. Approving it changes nothing.'] : []),
      ...(isWhole ? [] : ['This message does not show all of it, so approve it on its page.']),
    ],
    sections: [
      ...sections.map(({ heading, lines }) => ({ heading, lines: firstLines(lines, MOST_LINES) })),
      { heading: "The agent's reason", lines: reason ? [fitted(reason, MOST_REASON)] : [] },
    ],
    link: linkTo(proposal, 'Review it'),
    decision: { planHash, isWhole },
  };
}

const HEADLINES: Partial<Record<ProposalStatus, string>> = {
  landed: 'Applied',
  partial: 'Partly applied',
  suggested: 'Approved as a suggestion',
  uncertain: 'Needs a person',
  unverified: 'Not confirmed',
};

export interface Outcome {
  status: ProposalStatus;
  /** Without those that the approver dropped. */
  rows: { row: PlanRow; reasons: Reason[] }[];
  /** Something that was approved did not go through. */
  isFault: boolean;
  /** It is a scheduled revert that was withdrawn. */
  isKept: boolean;
  /** Of a scheduled revert that left a change in force. */
  alert?: Reason;
  decidedBy?: string;
}

export function outcomeNotice(
  proposal: Proposed,
  { status, rows, isFault, isKept, alert, decidedBy }: Outcome,
): Message {
  const { plan } = proposal;
  const kept = rows.map(({ row }) => row);
  const headline = HEADLINES[status] ?? capitalised(status);
  const isOnItsWay = ['approved', 'scheduled', 'landed', 'partial'].includes(status) && !plan.undoes;
  const lines = linesOf(kept).map((line, index) =>
    [line, ...(rows[index]?.reasons ?? []).map(({ message }) => message)].join('. '),
  );
  // The rows that have something to explain come first, in case not all fit.
  const [explained, plain] = [true, false].map((has) =>
    lines.filter((_, index) => Boolean(rows[index]?.reasons.length) === has),
  );
  return {
    title: alert ? `Not put back: ${plan.title.replace(/^Scheduled revert: /, '')}` : `${headline}: ${plan.title}`,
    tone: isFault ? 'alert' : status === 'landed' ? 'good' : 'neutral',
    facts: [
      accountsOf(plan.rows),
      ...(decidedBy && !plan.undoes?.scheduled ? [{ label: 'Decided by', value: decidedBy }] : []),
    ],
    text: [alert?.message ?? (isKept ? 'The revert was withdrawn, so the change stays.' : STATUS_MESSAGES[status])],
    sections: [
      {
        heading: 'Changes',
        lines: plan.rows.length > 1 || isFault ? firstLines([...(explained ?? []), ...(plain ?? [])], MOST_LINES) : [],
      },
      { heading: 'When', lines: isOnItsWay ? describeSchedule(kept) : [] },
    ],
    link: linkTo(proposal, 'Open it'),
  };
}
