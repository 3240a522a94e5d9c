import { z } from 'zod';
import { PLATFORMS } from '../../../domain/access/account.js';
import { expiryWarning } from '../../../domain/access/connection.js';
import { after } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

const ACCOUNTS_A_PAGE = 100;

const listed = z.object({
  id: z.string(),
  platform: z.enum(PLATFORMS),
  externalId: z.string(),
  name: z.string(),
  currency: z.string(),
  timeZone: z.string(),
  status: z.string(),
  enabled: z.boolean(),
  frozen: z.boolean(),
  syncedAt: z.string().nullable(),
  syncError: z.string().nullable(),
  warning: z.string().optional(),
});

export const accountsList = defineTool({
  name: 'accounts_list',
  area: 'access',
  core: true,
  access: READ,
  narrows: false,
  description:
    'List the connected ad accounts with currency, time zone and last sync. Other tools take the id as accountId.',
  input: z.strictObject({ after: after.optional() }),
  output: z.object({
    accounts: z.array(listed),
    nextCursor,
  }),
  async run({ after }, { deps: { clock }, principal, reach }) {
    const { includingDisabled: accounts } = await reach();
    const page = pageOf(accounts, { after, limit: ACCOUNTS_A_PAGE }, (account) => ({
      ...account,
      frozen: account.frozenAt !== null || principal.workspace.frozen,
      warning: expiryWarning(account, clock.now()),
      syncedAt: account.syncedAt?.toISOString() ?? null,
    }));
    return { accounts: page.items, nextCursor: page.nextCursor };
  },
});
