import { z } from 'zod';
import { isPlatform } from '../../../domain/access/connection.js';
import { Refusal } from '../../../domain/refusal.js';
import { definitionOf } from '../../../providers/catalogue.js';
import { dataSourceOf } from '../../../services/integrations/sources.js';
import { requestSync } from '../../../services/reporting/sync.js';
import { change, defineTool } from '../../tool.js';
import { connectionId, connectionIn, provider } from './shapes.js';

const MOST_ACCOUNTS = 10;

export const integrationsSync = defineTool({
  name: 'integrations_sync',
  area: 'integrations',
  access: change('integrations:manage'),
  narrows: false,
  description:
    "Queue a sync of a data source, or of a connection's 10 stalest enabled accounts. The data is not fresh until it finishes. Google Drive's known folders are read at once.",
  input: z.strictObject({ provider, connectionId }),
  output: z.object({
    jobs: z.array(z.object({ jobId: z.string(), accountId: z.string().optional(), status: z.string() })),
    accountsLeftOut: z.number(),
    message: z.string(),
  }),
  async run(input, call) {
    const { connection, accounts } = await connectionIn(call, input);
    if (!isPlatform(connection.provider))
      return {
        jobs: definitionOf(connection.provider) ? [{ jobId: connection.id, status: 'running' }] : [],
        accountsLeftOut: 0,
        message: await dataSourceOf(connection.provider).sync(call.deps, connection),
      };
    const enabled = accounts.filter((account) => account.enabled);
    if (enabled.length === 0) {
      throw new Refusal(
        'no_enabled_accounts',
        'connectionId: this connection has no enabled account to sync. Enable one with accounts_update.',
      );
    }
    const stalest = enabled.toSorted((a, b) => Number(a.syncedAt) - Number(b.syncedAt)).slice(0, MOST_ACCOUNTS);
    const jobs = await Promise.all(stalest.map((account) => requestSync(call.deps, account)));
    const accountsLeftOut = enabled.length - jobs.length;
    const message = `Follow these with jobs_status, kind "background".${accountsLeftOut > 0 ? ' Use meta_sync for each of the others.' : ''}`;
    return { jobs: jobs.map((job) => ({ ...job, jobId: job.id })), accountsLeftOut, message };
  },
});
