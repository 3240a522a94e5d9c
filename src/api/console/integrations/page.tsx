import type { z } from 'zod';
import { isPlatform } from '../../../domain/access/connection.js';
import { plural } from '../../../domain/text.js';
import type { integrationsStatus } from '../../../mcp/tools/integrations/integrations-status.js';
import { PROVIDERS, termsOf } from '../../../providers/catalogue.js';
import { Action, Ago, Badge, Card, Empty, inWords, Named, Page, Table } from '../ui/index.js';
import type { Visit } from '../visit.js';

type Status = z.output<typeof integrationsStatus.output>;
type Connection = Status['connections'][number];

export function ConnectionBadge({ connection: { status, syncing, warning } }: { connection: Connection }) {
  if (status !== 'connected') return <Badge tone="bad">{inWords(status)}</Badge>;
  if (warning) return <Badge tone="warn">Expires soon</Badge>;
  return syncing ? <Badge tone="info">Syncing</Badge> : <Badge tone="good">Connected</Badge>;
}

/** A connection is only as fresh as its stalest stream. */
function Freshness({ streams }: Connection) {
  const [stalest] = streams.flatMap(({ syncedAt }) => syncedAt ?? []).sort();
  return stalest ? <Ago at={stalest} /> : <span class="soft">Not yet</span>;
}

export const IntegrationsPage = ({
  visit,
  connections,
  disconnectedWithData: kept = [],
}: Status & { visit: Visit }) => (
  <Page
    title="Integrations"
    description="The ad platforms and data sources that agents can read. Their tokens stay here, sealed, and never reach an agent."
  >
    <Card>
      <Table
        label="Connections"
        rows={connections}
        empty={
          <Empty icon="plug" title="Nothing is connected">
            {visit.is('workspace_admin')
              ? 'Start with Meta or Google Ads, below.'
              : 'An owner or admin can connect a platform.'}
          </Empty>
        }
        columns={[
          {
            label: 'Connection',
            cell: ({ connectionId, provider, name }) => (
              <Named href={visit.path(`/integrations/${connectionId}`)} note={name}>
                {termsOf(provider).name}
              </Named>
            ),
          },
          { label: 'State', cell: (connection) => <ConnectionBadge connection={connection} /> },
          {
            label: 'Gives',
            cell: ({ provider, accountCount, capabilities }) =>
              isPlatform(provider)
                ? `${plural(accountCount, 'ad account')}${capabilities.includes('change') ? '' : ', to read only'}`
                : 'Data to read',
          },
          { label: 'Last synced', cell: Freshness },
        ]}
      />
    </Card>
    {kept.length > 0 && (
      <Card
        title="Disconnected, with data kept"
        description="Hidden from everyone, and back if you connect the same source again."
      >
        <Table
          label="Kept data"
          rows={kept}
          columns={[
            { label: 'Source', cell: ({ provider, name }) => <Named note={name}>{termsOf(provider).name}</Named> },
            {
              label: 'Delete',
              kind: 'controls',
              cell: ({ connectionId, provider, name }) => (
                <Action
                  name="delete-data"
                  id={connectionId}
                  values={{ provider }}
                  look="danger"
                  confirm={{
                    title: `Delete the data of ${name}?`,
                    body: 'All that it imported is deleted for good.',
                    button: 'Delete it',
                  }}
                >
                  Delete the data
                </Action>
              ),
            },
          ]}
        />
      </Card>
    )}
    {visit.is('workspace_admin') && (
      <>
        <h2>Add a connection</h2>
        <div class="grid offers">
          {PROVIDERS.map((provider) => (
            <div key={provider} class="card stack tight">
              <h3>{termsOf(provider).name}</h3>
              <p class="soft">{inWords(termsOf(provider).provides.join(', '))}.</p>
              <Action name="connect" id={provider} icon="plus" label={`Connect ${termsOf(provider).name}`}>
                Connect
              </Action>
            </div>
          ))}
        </div>
      </>
    )}
  </Page>
);
