import type { Dispatcher } from 'undici';
import { type Clock, DAY, later, SECOND } from '../domain/time.js';
import { createDrive } from '../providers/drive/index.js';
import { createGoogleAdsPlatform } from '../providers/google-ads/index.js';
import type { GoogleSettings } from '../providers/google-oauth.js';
import type { MetaSettings } from '../providers/meta/graph.js';
import { createMetaPlatform } from '../providers/meta/index.js';
import type { Deps } from '../services/deps.js';
import type { Settings } from './settings.js';

type Surroundings = Pick<Deps, 'clock' | 'log'>;

/** For a warning that comes with every reply. */
function warningDaily({ clock, log }: Surroundings): (warning: string) => void {
  let quietUntil = new Date(0);
  return (warning) => {
    if (clock.now() < quietUntil) return;
    quietUntil = later(clock.now(), DAY);
    log.warn(warning);
  };
}

export function metaSettings(settings: Settings, dispatcher: Dispatcher, surroundings: Surroundings): MetaSettings {
  const { COUNTERSIGN_META_APP_ID: id, COUNTERSIGN_META_APP_SECRET: secret } = settings;
  const { COUNTERSIGN_META_LOGIN_CONFIG_ID: configId, COUNTERSIGN_META_LOGIN_URL: loginUrl } = settings;
  return {
    baseUrl: settings.COUNTERSIGN_META_URL,
    version: settings.COUNTERSIGN_META_VERSION,
    timeoutMs: settings.COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS * SECOND,
    dispatcher,
    app: id && secret ? { id, secret, configId, loginUrl } : undefined,
    onUpgrade: warningDaily(surroundings),
  };
}

export function googleSettings(settings: Settings, dispatcher: Dispatcher, clock: Clock): GoogleSettings {
  const { COUNTERSIGN_GOOGLE_CLIENT_ID: id, COUNTERSIGN_GOOGLE_CLIENT_SECRET: secret } = settings;
  return {
    oauthUrl: settings.COUNTERSIGN_GOOGLE_OAUTH_URL,
    client: id && secret ? { id, secret } : undefined,
    timeoutMs: settings.COUNTERSIGN_PLATFORM_TIMEOUT_SECONDS * SECOND,
    dispatcher,
    clock,
  };
}

export const createPlatforms = (
  settings: Settings,
  dispatcher: Dispatcher,
  { clock, log }: Surroundings,
): Deps['platforms'] => ({
  meta: createMetaPlatform(metaSettings(settings, dispatcher, { clock, log })),
  google_ads: createGoogleAdsPlatform({
    ...googleSettings(settings, dispatcher, clock),
    baseUrl: settings.COUNTERSIGN_GOOGLE_ADS_URL,
    version: settings.COUNTERSIGN_GOOGLE_ADS_VERSION,
    developerToken: settings.COUNTERSIGN_GOOGLE_ADS_DEVELOPER_TOKEN,
    accessLevel: settings.COUNTERSIGN_GOOGLE_ADS_ACCESS_LEVEL,
  }),
});

export const createSources = (settings: Settings, dispatcher: Dispatcher, clock: Clock): Deps['sources'] => ({
  google_drive: createDrive({
    ...googleSettings(settings, dispatcher, clock),
    baseUrl: settings.COUNTERSIGN_DRIVE_URL,
  }),
});
