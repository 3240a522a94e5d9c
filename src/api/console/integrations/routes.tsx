import { integrationsConnect } from '../../../mcp/tools/integrations/integrations-connect.js';
import { integrationsDetail } from '../../../mcp/tools/integrations/integrations-detail.js';
import { integrationsDisconnect, revocationNews } from '../../../mcp/tools/integrations/integrations-disconnect.js';
import { integrationsStatus } from '../../../mcp/tools/integrations/integrations-status.js';
import { integrationsSync } from '../../../mcp/tools/integrations/integrations-sync.js';
import { integrationsUpdate } from '../../../mcp/tools/integrations/integrations-update.js';
import type { ConsoleKit } from '../kit.js';
import type { Visit } from '../visit.js';
import { ConnectionPage } from './connection-page.js';
import { IntegrationsPage } from './page.js';

/** By its path, since a person may have reached this server under another name than the public one. */
const toSetup = ({ setupUrl }: { setupUrl: string }) => ({ goTo: new URL(setupUrl).pathname });

const connectionIn = (visit: Visit, form: URLSearchParams) => ({
  connectionId: visit.param('id'),
  provider: form.get('provider') ?? '',
});

export function integrationRoutes({ page }: ConsoleKit): void {
  page('/integrations', async (visit) => (
    <IntegrationsPage visit={visit} {...(await visit.call(integrationsStatus, {}))} />
  ))
    .onForm('connect', async (visit, form) =>
      toSetup(await visit.call(integrationsConnect, { provider: form.get('id') ?? '' })),
    )
    .onForm('delete-data', async (visit, form) => {
      const source = { connectionId: form.get('id') ?? '', provider: form.get('provider') ?? '' };
      return (await visit.call(integrationsDisconnect, { ...source, deleteData: true })).message;
    });

  page('/integrations/:id', async (visit) => (
    <ConnectionPage visit={visit} detail={await visit.call(integrationsDetail, { connectionId: visit.param('id') })} />
  ))
    .onForm('sync', async (visit, form) => {
      const { accountsLeftOut } = await visit.call(integrationsSync, connectionIn(visit, form));
      return accountsLeftOut > 0
        ? 'Its stalest accounts are queued. Sync the others from Ad accounts.'
        : 'A sync has begun.';
    })
    .onForm('renew', async (visit) =>
      toSetup(await visit.call(integrationsUpdate, { connectionId: visit.param('id') })),
    )
    .onForm('disconnect', async (visit, form) => {
      const ended = await visit.call(integrationsDisconnect, {
        ...connectionIn(visit, form),
        deleteData: form.has('deleteData'),
      });
      const saying = [
        'Disconnected.',
        revocationNews(connectionIn(visit, form).provider, ended.revokedAtProvider ?? false),
        ended.dataDeleted && 'What it imported is deleted.',
      ];
      return { goTo: visit.path('/integrations'), saying: saying.filter(Boolean).join(' ') };
    });
}
