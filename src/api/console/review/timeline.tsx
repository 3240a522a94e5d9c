import type { ComponentChildren } from 'preact';
import { rowTitle, stepTitle } from '../../../domain/changes/preview.js';
import { proposalWorkflowId } from '../../../domain/changes/run-id.js';
import { hasSucceeded } from '../../../domain/changes/status.js';
import { unique } from '../../../domain/collections.js';
import { plural } from '../../../domain/text.js';
import { Card, Icon, Time, type Tone } from '../ui/index.js';
import type { Review } from './read.js';

const OUTCOMES = { accepted: 'accepted by the platform', refused: 'not taken', unknown: 'no clear answer' };
const WAYS = {
  page: 'on this page',
  hook: 'through the approval hook',
  slack: 'in Slack',
  policy: 'in automatic mode',
};
const MOST_LISTED = 8;

interface Event {
  text: ComponentChildren;
  tone: Tone;
  at?: Date;
  detail?: string | null;
}

function decisionEvents({ view: { proposal, decision, status } }: Review): Event[] {
  const { plan, createdAt, expiresAt, tool } = proposal;
  const undone = plan.undoes && (
    <>
      , to undo <a href={`/actions/${plan.undoes.actionId}`}>an earlier change</a>
    </>
  );
  const events: Event[] = [
    {
      text: (
        <>
          Proposed with <code>{tool}</code>
          {undone}
        </>
      ),
      tone: 'good',
      at: createdAt,
    },
  ];
  if (decision) {
    const isApproved = decision.decision === 'approve';
    const dropped = decision.excludedRowIds.length;
    events.push({
      text: `${isApproved ? 'Approved' : 'Declined'} by ${decision.approverEmail ?? 'policy'}, ${WAYS[decision.via]}`,
      detail: dropped > 0 ? `${plural(dropped, 'row')} dropped` : null,
      tone: isApproved ? 'good' : 'bad',
      at: decision.decidedAt,
    });
  }
  if (proposal.voidedAt)
    events.push({
      text: 'Voided when the database was restored. Nothing more is sent',
      tone: 'warn',
      at: proposal.voidedAt,
    });
  if (status === 'awaiting_approval')
    events.push({ text: 'Expires unless someone decides', tone: 'plain', at: expiresAt });
  if (status === 'expired') events.push({ text: 'Expired with no decision', tone: 'warn', at: expiresAt });
  if (status === 'blocked') events.push({ text: 'Blocked. Nothing was changed', tone: 'bad' });
  if (status === 'withdrawn') events.push({ text: 'Withdrawn. Nothing was changed', tone: 'warn' });
  return events;
}

function receiptEvents({ proposal }: Review['view'], intents: Review['intents']): Event[] {
  const { rows, launch } = proposal.plan;
  const titles = new Map(rows.flatMap((row) => row.steps.map((step) => [step.id, { row, step }])));
  const titleOf = (stepId: string) => {
    const { row, step } = titles.get(stepId) ?? {};
    return row && step && (step.op === 'update' || launch ? rowTitle(row) : stepTitle(step, row.account));
  };
  return intents.map(({ createdAt, stepId, outcome, receipt }) => ({
    text: `${titles.size > 1 ? titleOf(stepId) : 'Sent'}: ${outcome ? OUTCOMES[outcome] : 'no answer recorded'}`,
    detail: receipt?.message ? String(receipt.message) : receipt?.traceId ? `Trace ${receipt.traceId}` : null,
    tone: outcome === 'accepted' ? 'good' : 'warn',
    at: createdAt,
  }));
}

function laterEvents({ view: { rows, observations } }: Review): Event[] {
  const steps = rows.flatMap((row) => row.steps);
  const confirmed = steps.filter(({ state }) => hasSucceeded(state)).length;
  const unconfirmed = steps.filter(({ state }) => state === 'unverified').length;
  const events: Event[] = [];
  if (confirmed > 0)
    events.push({ text: `Read back from the platform: ${plural(confirmed, 'write')} confirmed`, tone: 'good' });
  if (unconfirmed > 0)
    events.push({ text: `Read back from the platform: ${plural(unconfirmed, 'write')} not confirmed`, tone: 'bad' });
  for (const id of unique(steps.flatMap(({ revertedBy }) => revertedBy ?? [])))
    events.push({ text: <a href={`/actions/${id}`}>Undone by a later change</a>, tone: 'warn' });
  for (const { days, dueAt, status, detail } of observations)
    events.push({
      text: `Results after ${plural(days, 'day')}: ${status}`,
      detail,
      tone: status === 'measured' ? 'good' : 'plain',
      at: dueAt,
    });
  return events;
}

const Events = ({ events }: { events: Event[] }) => (
  <ol id="timeline" class="timeline">
    {events.map(({ text, tone, at, detail }, index) => (
      <li key={index} class={tone}>
        {text}
        <div class="soft">
          {at && <Time at={at} />}
          {at && detail && ' · '}
          {detail}
        </div>
      </li>
    ))}
  </ol>
);

export function Timeline(review: Review) {
  const { visit, view, intents } = review;
  // A line for each of many accepted requests would only bury the others.
  const isFolded = intents.length > MOST_LISTED && !visit.query.has('receipts');
  const folded = isFolded ? intents.filter(({ outcome }) => outcome === 'accepted') : [];
  const listed = receiptEvents(view, isFolded ? intents.filter(({ outcome }) => outcome !== 'accepted') : intents);
  if (folded[0]) {
    const text = (
      <a href={`/actions/${view.proposal.id}?receipts#timeline`}>
        {plural(folded.length, 'request')} accepted by the platform
      </a>
    );
    listed.unshift({ text, tone: 'good', at: folded[0].createdAt });
  }
  const { temporalUi } = visit.deps;
  // A proposal that policy blocked at once never had a run. The UI shows every account's runs.
  const hasRun = (view.proposal.verdict.allowed || view.decision) && visit.is('workspace_admin');
  const run =
    temporalUi &&
    hasRun &&
    `${temporalUi.url.replace(/\/$/, '')}/namespaces/${encodeURIComponent(temporalUi.namespace)}/workflows/${encodeURIComponent(proposalWorkflowId(view.proposal.id))}`;
  return (
    <Card title="Timeline">
      <Events events={[...decisionEvents(review), ...listed, ...laterEvents(review)]} />
      {run && (
        <a class="row soft" href={run} target="_blank" rel="noreferrer">
          <Icon name="external" />
          Open its run in Temporal
        </a>
      )}
    </Card>
  );
}
