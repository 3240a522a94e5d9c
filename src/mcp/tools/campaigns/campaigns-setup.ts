import { z } from 'zod';
import type { AdAccount } from '../../../domain/access/account.js';
import { setupOf } from '../../../services/campaigns/setup.js';
import { accountIds, after, text } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { pageOf } from '../../paging.js';
import { defineTool, READ } from '../../tool.js';

const ACCOUNTS_A_PAGE = 40;
/** Of each kind, shared among the accounts of a page. */
const ASSETS_A_PAGE = 50;
const BYTES = 20_500;

const assets = z.array(z.object({ id: z.string(), name: z.string() })).nullish();
const identify = ({ id, name, currency }: AdAccount) => ({ accountId: id, name, currency });

export const campaignsSetup = defineTool({
  name: 'campaigns_setup',
  area: 'campaigns',
  access: READ,
  narrows: true,
  openWorld: true,
  description:
    'List what a new Meta ad can use in the selected accounts: Page ids, pixel ids and image hashes, with the ' +
    "account's currency and last sync. They are candidates for the person to choose from. Without accountIds, " +
    'it lists the accounts to pick from, and picks none.',
  input: z.strictObject({
    accountIds: accountIds.optional(),
    query: text(200).optional().describe('Only assets whose name contains this'),
    after: after.optional(),
  }),
  output: z.object({
    selectionRequired: z.boolean(),
    notes: z.array(z.string()),
    accountCount: z.number(),
    accounts: z.array(
      z.object({
        accountId: z.string(),
        name: z.string(),
        currency: z.string(),
        syncedAt: z.string().nullish(),
        pages: assets,
        pixels: assets,
        images: z
          .array(
            z.object({
              hash: z.string(),
              name: z.string(),
              width: z.number().nullable(),
              height: z.number().nullable(),
            }),
          )
          .nullish(),
        more: z.array(z.string()).optional(),
        error: z.string().optional(),
        note: z.string().optional(),
      }),
    ),
    nextCursor,
  }),
  async run({ accountIds, query, after }, call) {
    const reach = (await call.reach()).narrowedTo(accountIds);
    if (!reach.isNarrowed) {
      const choices = reach.accounts.filter(({ platform }) => platform === 'meta');
      const { items, nextCursor } = pageOf(choices, { after }, identify);
      const note =
        choices.length > 0
          ? 'Ask the person which of these accounts to use, then call again with accountIds.'
          : 'No Meta account is connected. integrations_connect adds one.';
      return { selectionRequired: true, notes: [note], accountCount: choices.length, accounts: items, nextCursor };
    }

    const start = Number(after ?? 0);
    const batch = reach.accounts.slice(start, start + ACCOUNTS_A_PAGE);
    const most = Math.max(1, Math.floor(ASSETS_A_PAGE / batch.length));
    const read = await Promise.all(
      batch.map(async (account) => ({
        ...identify(account),
        ...(account.platform === 'meta'
          ? await setupOf(call.deps, account, { most, query })
          : { more: undefined, error: 'This is not a Meta account. See google_ads_library.' }),
      })),
    );
    const { items } = pageOf(read, { bytes: BYTES });
    const end = start + items.length;
    const notes = ['These are candidates. Confirm the Page, the pixel and the image with the person.'];
    if (items.some(({ more }) => more))
      notes.push('The lists named in more go on. Select fewer accounts, or give a query.');
    return {
      selectionRequired: false,
      notes,
      accountCount: reach.accounts.length,
      accounts: items,
      nextCursor: end < reach.accounts.length ? String(end) : null,
    };
  },
});
