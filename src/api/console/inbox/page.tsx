import type { AdAccount } from '../../../domain/access/account.js';
import { isUnderWay, PROPOSAL_STATUSES } from '../../../domain/changes/status.js';
import { abridged } from '../../../domain/text.js';
import type { RevertAlert } from '../../../services/changes/revert-alerts.js';
import type { InboxEntry, InboxFilter } from '../../../store/changes/inbox.js';
import { workspacePath } from '../frame.js';
import { Card, Empty, LinkButton, Marked, Notice, Page, type Paged, Pager, Tabs } from '../ui/index.js';
import type { Visit } from '../visit.js';
import { Entries } from './entries.js';

export const VIEWS: { key: string; label: string; filter: Partial<InboxFilter> }[] = [
  { key: 'under-way', label: 'Under way', filter: { statuses: PROPOSAL_STATUSES.filter(isUnderWay) } },
  { key: 'landed', label: 'Landed', filter: { statuses: ['landed'] } },
  {
    key: 'problems',
    label: 'Problems',
    filter: { statuses: ['blocked', 'partial', 'failed', 'uncertain', 'unverified'] },
  },
  { key: 'all', label: 'All', filter: {} },
];

interface InboxProps {
  visit: Visit;
  /** Without one, what waits for a person. */
  view: (typeof VIEWS)[number] | undefined;
  listed: Paged<InboxEntry>;
  recent: InboxEntry[];
  accounts: AdAccount[];
  warnings: string[];
  alerts: RevertAlert[];
}

export function InboxPage({ visit, view, listed, recent, accounts, warnings, alerts }: InboxProps) {
  const frozen = accounts.filter(({ frozenAt }) => frozenAt).map(({ name }) => name);
  const elsewhere = visit.visitor.workspaces.filter((other) => other !== visit.workspace && other.waiting > 0);
  const isNew = !view && listed.rows.length === 0 && recent.length === 0;
  return (
    <Page
      title="Inbox"
      description="What agents have proposed. Nothing reaches an ad account without a decision."
      refreshSeconds={60}
    >
      {alerts.map(({ actionId, message }) => (
        <Notice key={actionId} tone="bad">
          {message} <a href={`/actions/${actionId}`}>Open the revert</a>
        </Notice>
      ))}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {visit.workspace.name} has a connection to renew. <Marked text={warning} />{' '}
          <a href={visit.path('/integrations')}>Open the integrations</a>
        </Notice>
      ))}
      {frozen.length > 0 && (
        <Notice tone="info">
          {abridged(frozen, 3)} {frozen.length > 1 ? 'are' : 'is'} frozen.{' '}
          <a href={visit.path('/accounts')}>Open the accounts</a>
        </Notice>
      )}
      {elsewhere.map((other) => (
        <Notice key={other.id} tone="info">
          More is waiting in <a href={workspacePath(other)}>{other.name}</a>.
        </Notice>
      ))}
      <Tabs
        label="Which proposals"
        tabs={[
          { href: visit.path(), label: 'Waiting', current: !view },
          ...VIEWS.map((one) => ({ href: visit.path(`?view=${one.key}`), label: one.label, current: one === view })),
        ]}
      />
      <Card>
        {listed.rows.length > 0 ? (
          <Entries entries={listed.rows} accounts={accounts} />
        ) : (
          <Empty
            icon="inbox"
            title={view ? 'No such proposals' : 'Nothing is waiting'}
            actions={
              isNew && (
                <LinkButton href={visit.path('/start')} look="primary">
                  Get started
                </LinkButton>
              )
            }
          >
            {!view && 'When an agent proposes a change, it appears here for a person to approve or decline.'}
          </Empty>
        )}
      </Card>
      <Pager {...listed} />
      {recent.length > 0 && (
        <Card
          title="Recent"
          actions={
            <a href={visit.path('?view=all')} class="soft">
              See all
            </a>
          }
        >
          <Entries entries={recent} accounts={accounts} />
        </Card>
      )}
    </Page>
  );
}
