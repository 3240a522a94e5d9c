import type { z } from 'zod';
import { groupBy } from '../../../domain/collections.js';
import { splitPeriod } from '../../../domain/days.js';
import type { integrationsDetail } from '../../../mcp/tools/integrations/integrations-detail.js';
import { definitionOf, termsOf } from '../../../providers/catalogue.js';
import {
  Action,
  Ago,
  Badge,
  Bars,
  Card,
  Check,
  Fact,
  Facts,
  grouped,
  inWords,
  Marked,
  majorMoney,
  Named,
  Notice,
  Page,
  shortDay,
  Table,
  Time,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { ConnectionBadge } from './page.js';

type Detail = z.output<typeof integrationsDetail.output>;

export function ConnectionPage({ visit, detail }: { visit: Visit; detail: Detail }) {
  const { provider, name, streams, accounts, coverage = {}, tokenExpiresAt } = detail;
  return (
    <Page
      title={termsOf(provider).name}
      description={name}
      back={{ href: visit.path('/integrations'), label: 'Integrations' }}
      badge={<ConnectionBadge connection={detail} />}
      actions={<Controls visit={visit} detail={detail} />}
      refreshSeconds={detail.syncing ? 5 : undefined}
    >
      {detail.lastError && <Notice tone="bad">{detail.lastError}</Notice>}
      {detail.warning && (
        <Notice tone="warn">
          <Marked text={detail.warning} />
        </Notice>
      )}
      {detail.waitingFor && <Notice tone="info">{detail.waitingFor}</Notice>}
      <Card>
        <Facts>
          <Fact term="Connected with">{detail.method === 'oauth' ? 'A sign-in' : 'A pasted token'}</Fact>
          <Fact term="May">
            {detail.capabilities.includes('change') ? 'Read, and apply approved changes' : 'Only read'}
          </Fact>
          <Fact term="Token expires">{tokenExpiresAt ? <Time at={tokenExpiresAt} /> : 'No date is known'}</Fact>
          {detail.timeZone && <Fact term="Time zone">{detail.timeZone}</Fact>}
          {Object.entries(coverage).map(([what, count]) => (
            <Fact key={what} term={inWords(what.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`))}>
              {grouped(count)}
            </Fact>
          ))}
        </Facts>
      </Card>
      <Trends trend={detail.trend} />
      {streams.length > 0 && (
        <Card title="What is synced">
          <Table
            label="Streams"
            rows={streams}
            columns={[
              {
                label: 'Data',
                cell: ({ stream, notes, error }) => (
                  <Named note={[error, ...(notes ?? [])].filter(Boolean).join(' ')}>{inWords(stream)}</Named>
                ),
              },
              { label: 'Last synced', cell: ({ syncedAt }) => (syncedAt ? <Ago at={syncedAt} /> : 'Not yet') },
              streams.some(({ coveredFrom }) => coveredFrom) && {
                label: 'Covers from',
                cell: ({ coveredFrom }) => coveredFrom,
              },
            ]}
          />
        </Card>
      )}
      {accounts.length > 0 && (
        <Card
          title="Ad accounts"
          actions={
            <a class="soft" href={visit.path('/accounts')}>
              Manage them
            </a>
          }
        >
          <Table
            label="Ad accounts"
            rows={accounts}
            columns={[
              { label: 'Account', cell: ({ name, externalId }) => <Named note={externalId}>{name}</Named> },
              {
                label: 'Days covered',
                cell: ({ enabled, coveredFrom, coveredTo }) =>
                  !enabled ? <Badge>Disabled here</Badge> : coveredFrom ? `${coveredFrom} to ${coveredTo}` : 'None yet',
              },
            ]}
          />
        </Card>
      )}
    </Page>
  );
}

function Controls({ visit, detail: { provider, name } }: { visit: Visit; detail: Detail }) {
  const source = definitionOf(provider);
  const body = (
    <>
      <p>Its token is erased, its syncs stop and its data is hidden. Ads keep running.</p>
      {source && <p>{source.revocation.automatic ?? source.revocation.byHand}</p>}
      {source && (
        <Check
          name="deleteData"
          label="Also delete all that it imported"
          hint="Otherwise it is kept for a later reconnection."
        />
      )}
    </>
  );
  return (
    <>
      {visit.is('admin') && (
        <Action name="sync" values={{ provider }}>
          Sync now
        </Action>
      )}
      {visit.is('workspace_admin') && (
        <>
          <Action name="renew">Renew the token</Action>
          <Action
            name="disconnect"
            values={{ provider }}
            look="danger"
            confirm={{ title: `Disconnect ${name}?`, body, button: 'Disconnect it' }}
          >
            Disconnect
          </Action>
        </>
      )}
    </>
  );
}

/** One chart for each figure and currency, since currencies are never mixed. */
function Trends({ trend }: Pick<Detail, 'trend'>) {
  const days = trend.map(({ day }) => day).sort();
  const [from, to] = [days[0], days.at(-1)];
  if (!from || !to) return null;
  const series = groupBy(
    trend,
    ({ metric = 'spend', currency }) => `${inWords(metric)}${currency ? `, ${currency}` : ''}`,
  );
  return (
    <Card title="By day">
      <div class="charts">
        {[...series].map(([title, known]) => (
          <Bars
            key={title}
            title={title}
            points={splitPeriod({ from, to }, 1).map(({ from: day }) => {
              const point = known.find((one) => one.day === day);
              const value = point?.value ?? point?.spend ?? null;
              return {
                label: shortDay(day),
                value,
                text: point?.currency ? majorMoney(value ?? 0, point.currency) : grouped(value ?? 0),
              };
            })}
          />
        ))}
      </div>
    </Card>
  );
}
