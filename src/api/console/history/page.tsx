import { abridged } from '../../../domain/text.js';
import { withQuery } from '../frame.js';
import {
  Badge,
  Button,
  Card,
  Disclosure,
  Empty,
  Field,
  Filters,
  inWords,
  LinkButton,
  Named,
  Notice,
  optionsOf,
  Page,
  Pager,
  Select,
  Table,
  Time,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import type { History } from './routes.js';

interface HistoryProps {
  visit: Visit;
  accounts: { id: string; name: string }[];
  /** Or what is wrong with the filters. */
  history: History | string;
}

export function HistoryPage({ visit, accounts, history }: HistoryProps) {
  const { query } = visit;
  const csv = withQuery({ path: visit.path('/history.csv'), query }, { page: undefined });
  return (
    <Page
      title="History"
      description="Who changed what: through Countersign, and directly on the platforms. Without dates, the last 28 days."
      actions={
        <LinkButton href={csv} icon="download">
          Export as CSV
        </LinkButton>
      }
    >
      <Filters>
        <Select
          name="accountIds"
          label="Ad account"
          value={query.get('accountIds')}
          options={[{ value: '', label: 'All' }, ...optionsOf(accounts)]}
        />
        <Field type="date" name="from" label="From" value={query.get('from')} />
        <Field type="date" name="to" label="To" value={query.get('to')} />
        <Field name="person" label="Person" value={query.get('person')} />
        <Field name="entityId" label="Campaign or ad id" value={query.get('entityId')} />
        <Button>Filter</Button>
      </Filters>
      {typeof history === 'string' ? (
        <Notice tone="bad" role="alert">
          {history}
        </Notice>
      ) : (
        <Changes {...history} />
      )}
    </Page>
  );
}

const Changes = ({ listed, gaps }: History) => (
  <>
    <Card>
      <Table
        label="Changes"
        rows={listed.rows}
        empty={
          <Empty icon="history" title="No change in this period">
            Applied proposals appear at once, and edits made on a platform after the next sync.
          </Empty>
        }
        columns={[
          {
            label: 'What',
            cell: ({ entityName, entityId, entityType, account }) => (
              <Named note={`${inWords(entityType)} · ${account}`}>{entityName ?? entityId ?? account}</Named>
            ),
          },
          {
            label: 'Change',
            cell: (entry) =>
              'actionId' in entry && entry.actionId ? (
                <a href={`/actions/${entry.actionId}`}>{entry.change}</a>
              ) : (
                entry.change
              ),
          },
          {
            label: 'Who',
            cell: (entry) => (
              <>
                {entry.person ?? 'Not recorded'}
                <div class="soft">
                  {'approvedBy' in entry ? (
                    `With ${entry.via}, approved by ${entry.approvedBy}`
                  ) : (
                    <>
                      <Badge>On the platform</Badge> {entry.via}
                    </>
                  )}
                </div>
              </>
            ),
          },
          { label: 'When', cell: ({ at }) => <Time at={at} /> },
        ]}
      />
    </Card>
    <Pager {...listed} />
    {gaps.length > 0 && (
      <Disclosure summary="Edits made on the platforms are not all known for this period">
        {gaps.map(({ accounts, gap }) => (
          <p key={gap} class="soft">
            <strong>{abridged(accounts, 5)}:</strong> {gap}
          </p>
        ))}
      </Disclosure>
    )}
  </>
);
