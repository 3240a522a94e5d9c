import { DAY, later } from '../time.js';
import { PLATFORM_NAMES, type Platform } from './account.js';

const WARN_BEFORE_MS = 14 * DAY;

/** An ad platform or a data source. `providers/catalogue.ts` lists them all. */
export type Provider = string;

export const isPlatform = (provider: Provider): provider is Platform => Object.hasOwn(PLATFORM_NAMES, provider);

export interface ConnectionTerms {
  name: string;
  /** The word after `countersign connect`. For a synced source, its provider's name. */
  command: string;
  /** What a person pastes, a line each. Only the first is always needed. */
  fields: { name: string; label: string /** It is no secret, and may show as it is typed. */; plain?: true }[];
  provides: string[];
  /** What connecting gives away, for the person who is about to. */
  consent: string;
  /** What to do about a token that the provider refuses. */
  ifRefused: string;
}

interface PlatformTerms extends ConnectionTerms {
  /** The scope without which a token can only read. */
  changeScope: string;
  /** What to do about a token that reaches nothing. */
  ifEmpty: string;
}

const adPlatform = (platform: Platform, structure: string) => ({
  name: PLATFORM_NAMES[platform],
  provides: ['ad accounts', structure, 'daily results', 'approved changes'],
  consent: 'Every ad account that the token reaches is connected.',
});

const GOOGLE_TOKEN = {
  fields: [
    { name: 'token', label: 'Refresh token' },
    { name: 'clientId', label: "OAuth client id, unless it is this server's own" },
    { name: 'clientSecret', label: 'OAuth client secret, with its id' },
  ],
  ifRefused: 'give the id and secret of the OAuth client that it was issued to',
};

/** A source whose records are synced brings its own. */
export const CONNECTION_TERMS: Record<Platform, PlatformTerms> & { google_drive: ConnectionTerms } = {
  meta: {
    ...adPlatform('meta', 'campaigns, ad sets and ads'),
    command: 'meta',
    fields: [
      { name: 'token', label: 'System-user access token' },
      { name: 'appSecret', label: 'App secret, if your app requires a proof' },
    ],
    changeScope: 'ads_management',
    ifRefused: 'add the app secret if your app requires a proof',
    ifEmpty: 'Give its user access to one, with ads_management.',
  },
  google_ads: {
    ...adPlatform('google_ads', 'campaigns, ad groups, asset groups and ads'),
    ...GOOGLE_TOKEN,
    command: 'google',
    changeScope: 'https://www.googleapis.com/auth/adwords',
    ifEmpty: 'Invite its user to one in Google Ads, or to a manager account above one.',
  },
  google_drive: {
    ...GOOGLE_TOKEN,
    name: 'Google Drive',
    command: 'drive',
    provides: ['folders of images and videos to launch'],
    consent:
      'Members who have all ad accounts can then list every folder that this Google account sees, and launch its images and videos. Nothing on Drive is changed.',
  },
};

export const builtInTermsOf = (provider: Provider): ConnectionTerms | undefined =>
  (CONNECTION_TERMS as Record<Provider, ConnectionTerms>)[provider];

const waysToRenew = (platform: Provider) =>
  `with integrations_update, or \`countersign connect ${builtInTermsOf(platform)?.command ?? platform}\`.`;

export const renewalRemedy = (platform: Provider): string => `Renew the token ${waysToRenew(platform)}`;

export function expiryWarning(
  { platform, expiresAt }: { platform: Provider; expiresAt: Date | null },
  now: Date,
): string | undefined {
  if (!expiresAt || later(now, WARN_BEFORE_MS) < expiresAt) return undefined;
  const when = `${expiresAt <= now ? 'expired' : 'expires'} on ${expiresAt.toISOString().slice(0, 10)}`;
  return `Its token ${when}. An owner or admin can renew it ${waysToRenew(platform)}`;
}
