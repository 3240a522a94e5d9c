import { setFlagsFromString } from 'node:v8';
import { type Command, Option } from 'commander';
import { Refusal } from '../../domain/refusal.js';
import { announce } from '../banner.js';
import { type Cleanup, forever, withCleanup } from '../cleanup.js';
import { ensureDirectory } from '../data-dir.js';
import { openHttpServer } from '../http-server.js';
import { explainListenError } from '../ports.js';
import { parseWebAddress } from '../settings.js';
import { bridgeStdio } from '../stdio-bridge.js';
import {
  DEFAULT_PORT,
  dataDirOption,
  jsonOption,
  numberBetween,
  portOption,
  sandboxUrlOption,
  settingsFor,
} from './options.js';
import { ownServers, publicUrlOf } from './servers.js';

const untilStopped = async (work: (cleanup: Cleanup) => Promise<void>) => void (await withCleanup(work));

/** Left alone, V8 lets a long sync's garbage reach several times the live heap. Unlike a cap, this cannot run out. */
const keepHeapFlat = () => setFlagsFromString('--heap-growing-percent=40');

const NEEDS_SERVERS = 'Set DATABASE_URL and TEMPORAL_ADDRESS, or run `countersign start`, which brings its own.';

/** The commands that run until they are stopped. Each loads only the code that it needs. */
export function addRunCommands(program: Command): void {
  const serving = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .addOption(dataDirOption())
      .addOption(portOption(DEFAULT_PORT))
      .addOption(sandboxUrlOption())
      .addOption(jsonOption());

  serving('start', 'run everything: API, worker, sandbox, and private Postgres and Temporal servers').action(
    (options) =>
      untilStopped(async (cleanup) => {
        keepHeapFlat();
        const { startEverything } = await import('../start.js');
        const { ready, running } = await startEverything(settingsFor(options), options, cleanup);
        announce(ready, options.json);
        await running;
      }),
  );

  serving('api', 'run the API alone, on your own Postgres and Temporal').action((options) =>
    untilStopped(async (cleanup) => {
      const settings = settingsFor(options);
      const server = await openHttpServer(settings, options.port, cleanup);
      const [{ openDeps }, { serveApi }] = await Promise.all([import('../wiring.js'), import('../serve.js')]);
      const deps = await openDeps(await ownServers(settings, server.url, NEEDS_SERVERS), cleanup);
      const ready = await serveApi(deps, server, options.sandboxUrl && { url: options.sandboxUrl, isUnchanged: false });
      await (await import('../monitor.js')).startMonitor(deps, settings, cleanup);
      announce({ ...ready, temporalUiUrl: settings.TEMPORAL_UI_URL ?? null }, options.json);
      await forever;
    }),
  );

  program
    .command('worker')
    .description('run a worker alone, on your own Postgres and Temporal')
    .addOption(dataDirOption())
    .action((options) =>
      untilStopped(async (cleanup) => {
        keepHeapFlat();
        const settings = settingsFor(options);
        const wiring = await ownServers(settings, publicUrlOf(settings), NEEDS_SERVERS);
        const [{ openDeps }, worker] = await Promise.all([import('../wiring.js'), import('../worker.js')]);
        const deps = await openDeps(wiring, cleanup);
        worker.installTemporalRuntime(deps);
        const { running, checks } = await worker.startWorker(deps, wiring, cleanup);
        await (await import('../upkeep.js')).startUpkeep(deps, wiring, cleanup);
        await (await import('../monitor.js')).startMonitor(deps, settings, cleanup, checks);
        console.log(`The worker is serving the task queue ${settings.TEMPORAL_TASK_QUEUE}.`);
        await running;
      }),
    );

  program
    .command('sandbox')
    .description('run the simulators alone')
    .addOption(portOption(0))
    .option('--data-dir <dir>', 'keep their state here across restarts (default: start fresh)')
    .option('--meta-accounts <n>', 'ad accounts to simulate', numberBetween(1, 1000), 4)
    .option('--meta-campaigns <n>', 'campaigns in each account, if more than the usual 9', numberBetween(0, 5000), 0)
    .option('--meta-ads <n>', 'ads in each Meta account, at least', numberBetween(0, 50_000), 0)
    .option('--google-accounts <n>', 'Google Ads accounts to simulate', numberBetween(0, 1000), 3)
    .option('--google-campaigns <n>', 'campaigns in each Google Ads account, at least', numberBetween(0, 5000), 0)
    .option(
      '--google-search-terms <n>',
      'rare search terms in the first Google Ads account',
      numberBetween(0, 500_000),
      0,
    )
    .option('--result-days <n>', 'past days for which ads have results', numberBetween(0, 90), 90)
    .addOption(new Option('--meta-tier <tier>', "Meta's access tier").choices(['full', 'limited']).default('full'))
    .option('--review-delay <seconds>', 'how long a write stays IN_PROCESS', numberBetween(0, 1e6, false), 0)
    .option('--latency <ms>', 'added to every reply', numberBetween(0, 60_000, false), 0)
    .addOption(jsonOption())
    .action(({ port, dataDir, reviewDelay, latency, json, ...simulated }) =>
      untilStopped(async (cleanup) => {
        const { startSandbox } = await import('../../sandbox/server.js');
        const place = { host: settingsFor({}).COUNTERSIGN_HOST, port, directory: dataDir && ensureDirectory(dataDir) };
        const behaviour = { ...simulated, reviewDelaySeconds: reviewDelay, latencyMs: latency };
        const { url, close } = await startSandbox({ ...place, ...behaviour }).catch((error) => {
          throw explainListenError(error, port);
        });
        cleanup.add(close);
        console.log(
          json
            ? JSON.stringify({ url })
            : `The sandbox is at ${url}. Meta is under /meta/v27.0/ and Google Ads under /google-ads/v26/, with the access token "sandbox".`,
        );
        await forever;
      }),
    );

  program
    .command('mcp')
    .description('bridge a client that only speaks stdio to a running server; the key comes from COUNTERSIGN_KEY')
    .option('--url <url>', "the server's MCP address", `http://127.0.0.1:${DEFAULT_PORT}/mcp`)
    .action(async ({ url }) => {
      const key = process.env.COUNTERSIGN_KEY?.trim();
      if (!key) throw new Refusal('no_key', 'Set COUNTERSIGN_KEY to a key from `countersign key create`.');
      await bridgeStdio(parseWebAddress('--url', url), key);
    });

  program
    .command('demo')
    .description('play one change from proposal to landed, on throwaway data')
    .action(async () => {
      const finished = await withCleanup(async (cleanup) => (await import('../demo/play.js')).playDemo(cleanup));
      if (!finished) process.exitCode = 1;
    });
}
