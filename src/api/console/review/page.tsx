import { PLATFORM_NAMES } from '../../../domain/access/account.js';
import { AUTOMATION_TOOL } from '../../../domain/automations/changes.js';
import { isUnderWay } from '../../../domain/changes/status.js';
import { unique } from '../../../domain/collections.js';
import { plural } from '../../../domain/text.js';
import { msUntil } from '../../../domain/time.js';
import { statusMessageOf } from '../../../mcp/proposal-summary.js';
import { canPrepareAgain } from '../../../services/changes/prepare-again.js';
import { AgentWords, Ago, Card, Disclosure, Form, Icon, Notice, Page, StatusBadge, toneOf } from '../ui/index.js';
import { Batch } from './batch.js';
import { Decision, Terms } from './decision.js';
import { FollowUps, Settlements } from './follow-ups.js';
import { LaunchRows } from './launch.js';
import { Negatives } from './negatives.js';
import { MOST_CARDS, type Review } from './read.js';
import { Request } from './request.js';
import { RowCard } from './row.js';
import { Schedule } from './schedule.js';
import { SplitTestLink } from './split-test-link.js';
import { Summary } from './summary.js';
import { Timeline } from './timeline.js';

/** A long page reloads less often. */
const ROWS_A_SECOND = 100;
const MOST_NOTES = 8;

export function ReviewPage(review: Review) {
  const { visit, view, requester, mayDecide, obstacle } = review;
  const { proposal, status, rows } = view;
  const { plan } = proposal;
  const isOpen = status === 'awaiting_approval';
  const isPrompt = !proposal.dueAt || msUntil(proposal.dueAt, visit.frame.now) < 5000;
  const selectable = isOpen && rows.length > 1 && mayDecide && !obstacle;
  const accounts = unique(plan.rows.map(({ account }) => `${account.name} (${PLATFORM_NAMES[account.platform]})`));
  const isWide = Boolean(plan.launch) || rows.length > MOST_CARDS;
  const body = (
    <div class={isWide ? 'stack' : 'columns'}>
      <div class="stack">
        {proposal.reason && (
          <AgentWords caption={proposal.tool === AUTOMATION_TOOL ? 'What the rule found.' : undefined}>
            {proposal.reason}
          </AgentWords>
        )}
        <SplitTestLink proposal={proposal} />
        <Notes notes={plan.notes} />
        <Rows review={review} selectable={selectable} />
        {plan.rows.map(
          ({ id, negatives, account }) =>
            negatives && <Negatives key={id} impact={negatives} currency={account.currency} />,
        )}
        <Request proposal={proposal} staged={review.staged} />
      </div>
      <div class={isWide ? 'columns even' : 'stack'}>
        {isOpen && <Policy {...review} />}
        <Timeline {...review} />
        {!isOpen && <Policy {...review} />}
      </div>
    </div>
  );
  return (
    <Page
      title={plan.title}
      back={{ href: visit.path(), label: 'Inbox' }}
      badge={<StatusBadge state={status} />}
      description={
        <>
          {review.isByHand ? (
            'Proposed in the console by '
          ) : (
            <>
              Proposed by <strong>{proposal.clientName}</strong> for{' '}
            </>
          )}
          {requester}, <Ago at={proposal.createdAt} />, in{' '}
          <strong>{accounts.length > 3 ? plural(accounts.length, 'account') : accounts.join(', ')}</strong>
        </>
      }
      actions={<FollowUps {...review} />}
      scripts={selectable || (isWide && !plan.launch) ? ['batch'] : []}
      refreshSeconds={isUnderWay(status) ? (isPrompt ? Math.ceil(rows.length / ROWS_A_SECOND) : 15) : undefined}
    >
      {!isOpen && <Standing {...review} />}
      <Schedule {...review} />
      <Settlements {...review} />
      <Summary {...review} />
      {isOpen ? (
        <Form name="decide">
          <input type="hidden" name="planHash" value={proposal.planHash} />
          {rows.length === 1 && <input type="hidden" name="row" value={rows[0]?.row.id} />}
          {body}
          <Decision {...review} />
        </Form>
      ) : (
        body
      )}
    </Page>
  );
}

/** What the planner left out or reused. A batch can have hundreds. */
function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  const lines = notes.map((note) => <p key={note}>{note}</p>);
  return (
    <Notice tone="warn">
      <div class="stack tight">
        {lines.slice(0, MOST_NOTES)}
        {notes.length > MOST_NOTES && (
          <Disclosure summary={`${notes.length - MOST_NOTES} more`}>{lines.slice(MOST_NOTES)}</Disclosure>
        )}
      </div>
    </Notice>
  );
}

function Rows({ review: { view, trends }, selectable }: { review: Review; selectable: boolean }) {
  if (view.proposal.plan.launch) return <LaunchRows view={view} selectable={selectable} />;
  if (view.rows.length > MOST_CARDS) return <Batch view={view} selectable={selectable} />;
  return (
    <>
      {view.rows.map((row) => (
        <RowCard
          key={row.row.id}
          view={row}
          actionId={view.proposal.id}
          selectable={selectable}
          observations={view.observations}
          trend={trends.get(row.row.id)}
        />
      ))}
    </>
  );
}

/** Where a decided proposal stands, and what came of it. */
function Standing({ view }: Review) {
  const { proposal, status } = view;
  const { verdict, successorId, plan } = proposal;
  const tone = toneOf(status);
  return (
    <Notice tone={tone === 'plain' ? 'info' : tone} role="status">
      <p>
        {statusMessageOf(view)}{' '}
        {successorId ? (
          <>
            It was <a href={`/actions/${successorId}`}>prepared again</a>.
          </>
        ) : (
          canPrepareAgain(status) && plan.redo
        )}
      </p>
      {!verdict.allowed &&
        verdict.reasons.filter(({ rowId }) => !rowId).map(({ message }) => <p key={message}>{message}</p>)}
    </Notice>
  );
}

function Policy(review: Review) {
  const { proposal, status } = review.view;
  if (!proposal.verdict.allowed) return null;
  return (
    <Card title="What policy checked">
      <ul class="checks">
        {proposal.verdict.reasons.map(({ message }) => (
          <li key={message}>
            <Icon name="check" />
            {message}
          </li>
        ))}
      </ul>
      {status === 'awaiting_approval' && <Terms {...review} />}
    </Card>
  );
}
