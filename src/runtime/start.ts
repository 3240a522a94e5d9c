import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { together } from '../domain/promises.js';
import type { Ready } from './banner.js';
import type { Cleanup } from './cleanup.js';
import { ensureDirectory } from './data-dir.js';
import { Instance } from './embedded/instance.js';
import { startPostgres } from './embedded/postgres.js';
import { startTemporal } from './embedded/temporal.js';
import { openHttpServer } from './http-server.js';
import { freePort } from './ports.js';
import { PLATFORM_ADDRESSES, type Settings } from './settings.js';

export interface StartOptions {
  port: number;
  sandboxUrl?: string;
}

/** The whole product in one process, with private servers in place of whichever the settings do not name. */
export async function startEverything(settings: Settings, { port, sandboxUrl }: StartOptions, cleanup: Cleanup) {
  const instance = await Instance.claim(settings.COUNTERSIGN_DATA_DIR);
  cleanup.add(() => instance.release());
  const server = await openHttpServer(settings, port, cleanup);
  const beside = (offset: number) => (port === 0 ? 0 : port + offset);
  const { DATABASE_URL, TEMPORAL_ADDRESS, TEMPORAL_UI_URL } = settings;

  const servers = together(
    DATABASE_URL ?? startPostgres(settings, instance, cleanup),
    TEMPORAL_ADDRESS
      ? { address: TEMPORAL_ADDRESS, uiUrl: TEMPORAL_UI_URL ?? null }
      : startTemporal(settings, instance, cleanup, beside(1)),
  );
  // Loading the rest of the code takes about as long as those two take to boot, so it is done meanwhile.
  const code = Promise.all([
    import('./wiring.js'),
    import('./worker.js'),
    import('./serve.js'),
    import('../sandbox/server.js'),
    import('./upkeep.js'),
    import('./monitor.js'),
  ]);
  const [[databaseUrl, temporalServer], loaded] = await together(servers, code);
  const [{ openDeps, temporalConfig }, worker, { serveApi }, { startSandbox }, { startUpkeep }, { startMonitor }] =
    loaded;

  // The mark says that the mirror was last read from our own sandbox, and goes when that is reset or passed over.
  const ownMark = join(instance.dataDir, 'sandbox', 'mirrored');
  const sandbox = { url: sandboxUrl ?? '', isUnchanged: !sandboxUrl && existsSync(ownMark) };
  if (sandboxUrl) {
    rmSync(ownMark, { force: true });
  } else {
    const own = await startSandbox({ port: await freePort(beside(2)), directory: ensureDirectory(dirname(ownMark)) });
    cleanup.add(own.close);
    sandbox.url = own.url;
  }

  const wiring = {
    settings,
    publicUrl: server.url,
    databaseUrl,
    temporal: temporalConfig(temporalServer.address, !TEMPORAL_ADDRESS),
    temporalUiUrl: temporalServer.uiUrl,
  };
  const deps = await openDeps(wiring, cleanup);
  worker.installTemporalRuntime(deps);
  const [{ running, checks }, served] = await together(
    worker.startWorker(deps, wiring, cleanup),
    serveApi(deps, server, sandbox),
  );
  await startUpkeep(deps, wiring, cleanup);
  await startMonitor(deps, settings, cleanup, checks);

  if (!sandboxUrl) writeFileSync(ownMark, '');
  instance.publish({
    COUNTERSIGN_URL: server.url,
    DATABASE_URL: databaseUrl,
    TEMPORAL_ADDRESS: temporalServer.address,
    TEMPORAL_TASK_QUEUE: settings.TEMPORAL_TASK_QUEUE,
    ...Object.fromEntries(PLATFORM_ADDRESSES.map((name) => [name, settings[name] ?? ''])),
    COUNTERSIGN_META_VERSION: settings.COUNTERSIGN_META_VERSION,
    COUNTERSIGN_GOOGLE_ADS_VERSION: settings.COUNTERSIGN_GOOGLE_ADS_VERSION,
  });
  const ready: Ready = { ...served, temporalUiUrl: temporalServer.uiUrl };
  return { ready, running };
}
