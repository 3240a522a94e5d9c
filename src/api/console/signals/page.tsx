import type { z } from 'zod';
import type { Signal } from '../../../domain/signals/signal.js';
import type { healthShape } from '../../../mcp/tools/signals/shapes.js';
import { addressesOf } from '../../../services/signals/manage.js';
import {
  Action,
  Ago,
  Badge,
  Bars,
  Card,
  Copyable,
  Empty,
  grouped,
  Marked,
  Notice,
  Page,
  Stat,
  Stats,
  shortDay,
  Table,
  type Tone,
} from '../ui/index.js';
import type { Visit } from '../visit.js';
import { type MetaAccounts, SignalAdmin, SignalForm } from './forms.js';

type Health = z.output<typeof healthShape>;

const ABOUT =
  "Your site's conversions, kept in a ledger of your own, delivered to Meta and checked against its counts.";
const TONES: Record<Health['status'], Tone> = {
  healthy: 'good',
  warning: 'warn',
  critical: 'bad',
  waiting: 'info',
  not_configured: 'plain',
};

const known = (count: number | null | undefined, unit = '') =>
  count === null || count === undefined ? 'Not measured' : grouped(count) + unit;

export function NoSignalPage({ visit, accounts }: { visit: Visit; accounts: MetaAccounts }) {
  const mayCreate = visit.is('workspace_admin') && accounts.length > 0;
  return (
    <Page title="Signals" description={ABOUT}>
      {mayCreate ? (
        <Card
          title="Set up a Signal"
          description="Point a hostname of yours at this server first. You get a key for your servers, and a script for your site."
        >
          <SignalForm accounts={accounts} />
        </Card>
      ) : (
        <Card>
          <Empty icon="signal" title="No Signal delivers to your accounts">
            {visit.is('workspace_admin') ? (
              <>
                A Signal delivers to Meta, so <a href={visit.path('/integrations')}>connect a Meta account</a> first.
              </>
            ) : (
              'An owner or admin of all accounts can set one up.'
            )}
          </Empty>
        </Card>
      )}
    </Page>
  );
}

interface SignalProps {
  visit: Visit;
  signal: Signal;
  /** Without it, the Signal's account is disabled or disconnected. */
  health: Health | undefined;
  accounts: MetaAccounts;
  secretKey?: string;
}

export function SignalPage({ visit, signal, health, accounts, secretKey }: SignalProps) {
  const { eventsUrl, snippet } = addressesOf(visit.deps, signal);
  const mayManage = visit.is('workspace_admin');
  const isActive = signal.status === 'active';
  return (
    <Page
      title="Signals"
      description={ABOUT}
      badge={health && <Badge tone={TONES[health.status]}>{health.label}</Badge>}
      actions={
        mayManage && (
          <>
            <Action name="check">Check now</Action>
            {isActive ? (
              <Action
                name="pause"
                confirm={{
                  title: 'Pause the Signal?',
                  body: 'It stops taking and delivering events until you resume it.',
                  button: 'Pause it',
                }}
              >
                Pause
              </Action>
            ) : (
              <Action name="resume" look="primary">
                Resume
              </Action>
            )}
          </>
        )
      }
    >
      {secretKey && (
        <Card
          title="Copy the secret key now"
          description="It is shown only this once. Your servers send it as a Bearer token."
        >
          <Copyable text={secretKey} />
        </Card>
      )}
      {health ? (
        <Figures health={health} />
      ) : (
        <Notice tone="bad">Its ad account is disabled or disconnected, so nothing is delivered.</Notice>
      )}
      <Card
        title="Sending events"
        description={`They go to the dataset ${signal.datasetName} (${signal.datasetId}), and are kept for ${signal.retentionDays} days.`}
      >
        <div class="stack tight">
          <p class="soft">Servers post here, with the secret key:</p>
          <Copyable text={eventsUrl} />
          <p class="soft">Browsers may send from {signal.allowedOrigins.join(', ') || 'no site yet'}, with:</p>
          <Copyable text={snippet.join('\n')} />
        </div>
      </Card>
      {mayManage && <SignalAdmin signal={signal} accounts={accounts} />}
    </Page>
  );
}

function Figures({ health }: { health: Health }) {
  const { events, deliveries, performance, event_match_quality: quality, last_event_at: lastEvent } = health;
  const byDay = (count: 'gateway_verified' | 'meta_reported') =>
    performance.daily.map((day) => ({ label: shortDay(day.date), value: day[count], strong: day.alert }));
  return (
    <>
      <Stats>
        <Stat
          term="Events in 24 hours"
          note={
            lastEvent ? (
              <>
                The last came <Ago at={lastEvent} />
              </>
            ) : (
              'None has come yet'
            )
          }
        >
          {known(events?.last_24h)}
        </Stat>
        <Stat
          term="Accepted by Meta"
          note={deliveries && `${grouped(deliveries.pending)} waiting, ${grouped(deliveries.failed)} failed`}
        >
          {known(deliveries?.acceptance_rate_percent, '%')}
        </Stat>
        <Stat term="Match quality" note={quality.event_name}>
          {known(quality.score, ' of 10')}
        </Stat>
        <Stat term="Counts aligned" note={`Over ${performance.period.days} days`}>
          {known(performance.alignment_percent, '%')}
        </Stat>
      </Stats>
      {health.diagnostics.map(({ code, severity, message, remedy }) => (
        <Notice key={code} tone={severity === 'critical' ? 'bad' : severity === 'warning' ? 'warn' : 'info'}>
          <strong>{message}</strong> <Marked text={remedy} />
        </Notice>
      ))}
      {performance.daily.length > 0 && (
        <Card
          title="Our counts against Meta's"
          description="Events received, not attributed conversions. A day on which they differ too much stands out."
        >
          <div class="charts">
            <Bars
              title="Accepted from us"
              summary={known(performance.gateway_verified)}
              points={byDay('gateway_verified')}
            />
            <Bars title="Reported by Meta" summary={known(performance.meta_reported)} points={byDay('meta_reported')} />
          </div>
          <Table
            label="Counts by event"
            rows={performance.by_event}
            columns={[
              { label: 'Event', cell: (row) => row.event_name },
              { label: 'Ours', kind: 'numeric', cell: (row) => known(row.gateway_verified) },
              { label: "Meta's", kind: 'numeric', cell: (row) => known(row.meta_reported) },
              { label: 'Aligned', kind: 'numeric', cell: (row) => known(row.alignment_percent, '%') },
            ]}
          />
        </Card>
      )}
    </>
  );
}
