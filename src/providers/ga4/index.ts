import { z } from 'zod';
import { Refusal } from '../../domain/refusal.js';
import { abridged, visibleText } from '../../domain/text.js';
import { dailyStream } from '../daily-stream.js';
import { OAuth, parseSecret } from '../google-oauth.js';
import type { Access } from '../platform.js';
import type { SourceDefinition } from '../record-source.js';
import { knownZone, readWhole } from '../source-replies.js';
import { call, type Session } from './api.js';
import { reportsOf } from './reports.js';

/** A token with the second works too, though we never ask for it. */
const SCOPES = [
  'https://www.googleapis.com/auth/analytics.readonly',
  'https://www.googleapis.com/auth/analytics',
] as const;

const PROPERTY_ID = /^\d{1,20}$/;
const notAProperty = () =>
  new Refusal(
    'invalid_token',
    'The property ID is a number, shown under Admin, Property details. It is not the G- id of a tag.',
  );

const summary = z.object({ property: z.string().regex(/^properties\/\d+$/), displayName: z.string().default('') });
const summaries = z.object({
  accountSummaries: z.array(z.object({ propertySummaries: z.array(summary).default([]) })).default([]),
  nextPageToken: z.string().optional(),
});
const property = z.object({ displayName: z.string(), timeZone: z.string(), currencyCode: z.string().optional() });

/** For someone who did not say which. */
async function onlyProperty(session: Session): Promise<string> {
  let pageToken = '';
  const found = await readWhole<z.infer<typeof summary>>('Google Analytics', async () => {
    const page = await call(
      session,
      `accountSummaries?${new URLSearchParams({ pageSize: '200', pageToken })}`,
      summaries,
    );
    pageToken = page.nextPageToken ?? '';
    return { items: page.accountSummaries.flatMap((account) => account.propertySummaries), more: pageToken !== '' };
  });
  const [only, ...others] = found.map(({ property }) => property.replace('properties/', ''));
  if (only && others.length === 0) return only;
  const listed = abridged(
    found.map((one) => `${visibleText(one.displayName)} (${one.property.replace('properties/', '')})`),
    10,
  );
  const remedy = only
    ? `reaches several properties. Give the property ID of one: ${listed}.`
    : 'reaches no GA4 property. Make it a viewer of one.';
  throw new Refusal('property_needed', `This Google account ${remedy}`);
}

export const ga4: SourceDefinition = {
  provider: 'ga4',
  terms: {
    name: 'Google Analytics 4',
    command: 'ga4',
    fields: [
      { name: 'token', label: 'Refresh token' },
      { name: 'propertyId', label: 'Property ID, unless the Google account has only one', plain: true },
      { name: 'clientId', label: "OAuth client id, unless it is this server's own" },
      { name: 'clientSecret', label: 'OAuth client secret, with its id' },
    ],
    provides: ['daily sessions, visitors and purchases, by traffic source, country and product'],
    consent:
      "One property's daily totals are copied, and nothing about any one visitor. Nothing in Google Analytics is changed.",
    ifRefused:
      "give the id and secret of the OAuth client that it was issued to, and enable the Analytics Data and Admin APIs in that client's project",
  },
  revocation: {
    automatic: 'A sign-in is revoked at Google, unless the same person has connected something else here.',
    byHand:
      "To end it, whoever gave it must remove the app at myaccount.google.com/connections. That also ends the app's access to their Google Ads, Drive and other properties.",
  },
  sandbox: { path: '/ga4/v1beta', secrets: [{ refreshToken: 'sandbox', propertyId: '400000001' }] },
  create(settings) {
    const oauth = new OAuth(settings, 'ga4', SCOPES);
    const sessionOf = (access: Access) => ({ transport: settings, oauth, access });
    return {
      parseSecret(text) {
        const [token = '', ...rest] = text.trim().split(/\s+/);
        if (rest.some((word) => /^(G|UA)-/.test(word))) throw notAProperty();
        const propertyId = rest.find((word) => PROPERTY_ID.test(word));
        const secret = parseSecret([token, ...rest.filter((word) => word !== propertyId)].join('\n'));
        return propertyId ? { ...secret, propertyId } : secret;
      },
      login: (baseUrl) => oauth.login(baseUrl),
      revoke: (access) => oauth.revoke(access),
      async identify(access, knownId) {
        const grant = await oauth.requireGrant(access);
        const { scopes, expiresAt } = grant;
        const externalId = access.secret.propertyId ?? knownId ?? (await onlyProperty(sessionOf(access)));
        if (!PROPERTY_ID.test(externalId)) throw notAProperty();
        const {
          displayName,
          timeZone,
          currencyCode = 'USD',
        } = await call(sessionOf(access), `properties/${externalId}`, property);
        return {
          externalId,
          holderId: knownId ? undefined : (await oauth.whoHolds(access, grant))?.sub,
          name: displayName,
          scopes,
          expiresAt,
          timeZone: knownZone(timeZone),
          currency: currencyCode,
        };
      },
      // Its figures settle within 48 hours, and attribution goes on moving for 12 days.
      streams: [
        dailyStream({
          name: 'reports',
          reports: reportsOf(sessionOf),
          historyDays: 365,
          restatedDays: 12,
          windowDays: 92,
        }),
      ],
    };
  },
};
