import { Refusal } from '../../domain/refusal.js';
import { runningInstance } from '../embedded/instance.js';
import { PLATFORM_ADDRESSES, type Settings } from '../settings.js';
import type { Wiring } from '../wiring.js';
import { DEFAULT_PORT, settingsFor } from './options.js';

export const publicUrlOf = (settings: Settings): string =>
  settings.COUNTERSIGN_URL ?? `http://127.0.0.1:${DEFAULT_PORT}`;

/** For a process that starts no servers of its own. */
export async function ownServers(settings: Settings, publicUrl: string, remedy: string) {
  const { DATABASE_URL: databaseUrl, TEMPORAL_ADDRESS: address } = settings;
  if (!databaseUrl || !address) throw new Refusal('no_servers', remedy);
  const { temporalConfig } = await import('../wiring.js');
  return { settings, publicUrl, databaseUrl, temporal: temporalConfig(address, false) };
}

/** The instance that holds the data directory, or else the servers that the settings name. */
export function findServers(options: { dataDir?: string }): Promise<Wiring> {
  const dataDir = settingsFor(options).COUNTERSIGN_DATA_DIR;
  const settings = settingsFor(options, runningInstance(dataDir)?.environment);
  const differing = PLATFORM_ADDRESSES.find(
    (name) => process.env[name] && settingsFor(options)[name] !== settings[name],
  );
  if (differing) {
    throw new Refusal(
      'invalid_setting',
      `${differing}: the running server uses ${settings[differing] ?? 'the default'}. Unset it here, or restart the server with it.`,
    );
  }
  const remedy = `No Countersign is running on ${dataDir}. Start it first, give its --data-dir, or set DATABASE_URL and TEMPORAL_ADDRESS.`;
  return ownServers(settings, publicUrlOf(settings), remedy);
}
