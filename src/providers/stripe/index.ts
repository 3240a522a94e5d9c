import { z } from 'zod';
import type { SourceDefinition } from '../record-source.js';
import { knownZone, parseWords } from '../source-replies.js';
import { withStripe } from './client.js';
import { streamsOf } from './streams.js';

const NEEDS =
  'Accounts (rak_accounts_kyc_basic_read), Customers, Charges and Refunds, Events, Coupons, Prices and Subscriptions';

const pasted = z.object({
  key: z.string().regex(/^(?!pk_)[\w-]{1,300}$/, 'That is not a restricted Stripe key. Give one that begins with rk_.'),
});

export const stripe: SourceDefinition = {
  provider: 'stripe',
  terms: {
    name: 'Stripe',
    command: 'stripe',
    fields: [{ name: 'token', label: `Restricted key, with read access to ${NEEDS}` }],
    provides: ['subscriptions and MRR', 'payments and refunds', 'customers'],
    consent:
      "Subscriptions, payments, refunds and customers' names are copied, with only the domain of an email address. Nothing in Stripe is changed.",
    ifRefused: `give it read access to ${NEEDS}`,
  },
  revocation: {
    byHand:
      'Stripe lets no key revoke itself. In its Dashboard, open Developers, API keys, and delete or expire this restricted key.',
  },
  sandbox: { path: '/stripe/v1', secrets: [{ key: 'sandbox' }] },
  create: (settings) => ({
    parseSecret: (text) => parseWords(pasted, text),
    async identify(access) {
      const account = await withStripe(settings, access, (client) => client.accounts.retrieveCurrent());
      const name = account.settings?.dashboard.display_name || account.business_profile?.name || account.id;
      // Test mode shares the account's id, and none of its data.
      const isTest = /^[rs]k_test_/.test(access.secret.key ?? '');
      return {
        externalId: isTest ? `${account.id}:test` : account.id,
        name: isTest ? `${name} (test mode)` : name,
        scopes: null,
        expiresAt: null,
        timeZone: knownZone(account.settings?.dashboard.timezone),
        currency: account.default_currency?.toUpperCase() ?? null,
      };
    },
    streams: streamsOf(settings),
  }),
};
