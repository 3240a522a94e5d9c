import { z } from 'zod';
import { describeConnection, detailOf } from '../../../services/integrations/overview.js';
import { defineTool, READ } from '../../tool.js';
import { connectionId, connectionIn, connectionSummary } from './shapes.js';

const MOST_ACCOUNTS = 100;
const nullableText = z.string().nullable();

export const integrationsDetail = defineTool({
  name: 'integrations_detail',
  area: 'integrations',
  access: READ,
  narrows: false,
  description:
    'Show one connection: its profile, token expiry, scopes and last error, up to 100 of its accounts with the days that each covers, and two weeks of daily spend. For a data source, what it has imported, and its trend.',
  input: z.strictObject({ connectionId }),
  output: connectionSummary.extend({
    method: z.string(),
    timeZone: z.string().optional(),
    coverage: z.record(z.string(), z.number()).optional(),
    scopes: z.array(z.string()).nullable(),
    accounts: z.array(
      z.object({
        id: z.string(),
        externalId: z.string(),
        name: z.string(),
        enabled: z.boolean(),
        coveredFrom: nullableText,
        coveredTo: nullableText,
      }),
    ),
    trend: z.array(
      z.object({
        day: z.string(),
        currency: nullableText,
        spend: z.number().optional(),
        metric: z.string().optional(),
        value: z.number().optional(),
      }),
    ),
  }),
  async run(input, call) {
    const visible = await connectionIn(call, input);
    const { connection, accounts } = visible;
    return {
      ...(await describeConnection(call.deps, visible)),
      method: connection.method,
      scopes: connection.scopes,
      accounts: accounts.slice(0, MOST_ACCOUNTS),
      ...(await detailOf(call.deps, visible)),
    };
  },
});
