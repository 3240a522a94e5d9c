import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, inject, test, vi } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { SECOND } from '../../src/domain/time.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import { type App, startApp } from '../support/app.js';
import { launchCli } from '../support/cli.js';
import { devServer } from '../support/clock.js';
import type { Json } from '../support/meta.js';

export const PATIENTLY = { timeout: 90_000, interval: 25 };

export interface Scenario {
  provider: string;
  /** What the person types on the setup page, by the fields' names. */
  form: Record<string, string>;
  /** How many of the source's requests a sync makes before the one that the kill interrupts. */
  killAfter: number;
  /** Makes the source give short pages, and a few empty ones. Called before each sync. */
  shorten(app: App): Promise<unknown>;
  /** Changes data at the source. Called in rounds 1 and 2. */
  change(app: App, round: number): Promise<unknown>;
  /** Compares the tools' answers with figures worked out from the source's raw data. */
  check(app: App): Promise<unknown>;
}

export const sandboxUrlOf = (app: App): string => present(app.ready.sandbox, 'sandbox').url;

export const connectionsOf = async (app: App, provider: string): Promise<Json[]> =>
  (await app.agent.call('integrations_status')).connections.filter((one: Json) => one.provider === provider);

/** Waits until no sync is under way, and skips over what it has to wait for. */
export async function settle(app: App): Promise<void> {
  async function isSettled() {
    await app.clock.idle();
    const { connections } = await app.agent.call('integrations_status');
    if (!connections.some(({ syncing }: Json) => syncing)) return true;
    await app.clock.advance(10 * SECOND);
    return false;
  }
  await vi.waitUntil(isSettled, PATIENTLY);
}

export async function syncSources(app: App, ...providers: string[]): Promise<void> {
  for (const provider of providers)
    for (const { connectionId } of await connectionsOf(app, provider))
      await app.agent.call('integrations_sync', { provider, connectionId });
  await settle(app);
}

/** Goes through a setup link as a person does, and returns the page that they end on. */
export async function submitSetup(
  app: App,
  link: { provider: string } | { connectionId: string },
  form: Record<string, string>,
) {
  const { setupUrl } = await app.agent.call('provider' in link ? 'integrations_connect' : 'integrations_update', link);
  return (await app.signIn()).submit(setupUrl, form);
}

/** A worker in a process of its own, on the app's database and task queue. */
async function launchWorker({ deps, settings, ready, cleanup }: App) {
  const { rows } = await sql<{ name: string }>`select current_database() as name`.execute(deps.db);
  const { databaseUrl, temporalAddress } = inject('servers');
  return launchCli(['worker', `--data-dir=${settings.COUNTERSIGN_DATA_DIR}`], cleanup, {
    env: {
      DATABASE_URL: databaseUrl.replace('/postgres?', `/${rows[0]?.name}?`),
      TEMPORAL_ADDRESS: temporalAddress,
      TEMPORAL_TASK_QUEUE: settings.TEMPORAL_TASK_QUEUE,
      COUNTERSIGN_URL: ready.url,
    },
  });
}

/** The life of a connection, for several sources side by side, so that they share one app and one kill. */
export function describeSources(scenarios: Scenario[]): void {
  const providers = scenarios.map(({ provider }) => provider);
  const cleanup = new Cleanup();
  let app: App;
  const eachSource = (name: string, run: (scenario: Scenario, connection: Json) => Promise<void>) =>
    test.for(scenarios)(`$provider ${name}`, { timeout: 180_000 }, async (scenario) =>
      run(scenario, (await connectionsOf(app, scenario.provider))[0]),
    );
  const faultsLeft = async () => (await app.meta.state()).faults.length;
  const clearFaults = () => fetch(`${sandboxUrlOf(app)}/_sandbox/faults`, { method: 'DELETE' });

  async function expectWhole({ provider, check }: Scenario) {
    const [connection] = await connectionsOf(app, provider);
    expect(connection).toMatchObject({ status: 'connected', lastError: null, syncing: false });
    expect(connection.streams.filter(({ syncedAt }: Json) => !syncedAt)).toEqual([]);
    await check(app);
  }

  describe('a source', () => {
    afterAll(() => cleanup.run());
    beforeAll(async () => {
      app = await startApp({ backEnd: devServer }, cleanup);
      await app.stopWorker();
      for (const { provider, form, shorten, killAfter } of scenarios) {
        expect((await submitSetup(app, { provider }, form)).html).toContain('Connected');
        await shorten(app);
        await app.meta.inject({ kind: 'slow_reply', path: `/${provider}/`, skip: killAfter, delayMs: 600_000 });
      }
      const worker = await launchWorker(app);
      await vi.waitUntil(async () => (await faultsLeft()) === 0, PATIENTLY);
      await worker.stop('SIGKILL');
      for (const provider of providers) expect(await connectionsOf(app, provider)).toMatchObject([{ syncing: true }]);
      await app.runWorker();
      await settle(app);
    }, 240_000);

    eachSource('is whole after a SIGKILL in the middle of its first sync', expectWhole);

    eachSource('picks up changes through throttling, lost replies, and short and empty pages', async (scenario) => {
      await scenario.change(app, 1);
      await scenario.shorten(app);
      for (const kind of ['throttle', 'drop_reply', 'transient'] as const)
        await app.meta.inject({ kind, path: `/${scenario.provider}/`, skip: 1, delayMs: 2000 });
      await syncSources(app, scenario.provider);
      expect(await faultsLeft()).toBe(0);
      await expectWhole(scenario);
    });

    eachSource(
      'says that its token has expired, and catches up once it is renewed',
      async (scenario, { connectionId }) => {
        const { provider, form, change } = scenario;
        await app.meta.inject({ kind: 'revoked_token', path: `/${provider}/`, times: 1000 });
        await syncSources(app, provider);
        expect(await connectionsOf(app, provider)).toMatchObject([
          { status: 'failing', lastError: expect.stringContaining('integrations_update') },
        ]);
        await clearFaults();
        await change(app, 2);
        expect((await submitSetup(app, { connectionId }, form)).html).toContain('Connected');
        await settle(app);
        await expectWhole(scenario);
      },
    );

    eachSource('keeps its data when disconnected, until that is deleted', async ({ provider }, { connectionId }) => {
      const ended = await app.agent.call('integrations_disconnect', { provider, connectionId });
      expect(ended).toMatchObject({ dataDeleted: false, message: expect.stringContaining('deleteData') });
      if (!ended.revokedAtProvider) expect(ended.message).toMatch(/not revoked\..*(API keys|myaccount\.google\.com)/);
      expect(await connectionsOf(app, provider)).toEqual([]);
      expect((await app.agent.call('integrations_status')).disconnectedWithData).toMatchObject([{ connectionId }]);
      expect((await tablesHolding(app, connectionId)).length).toBeGreaterThan(3);

      await app.agent.call('integrations_disconnect', { provider, connectionId, deleteData: true });
      expect((await tablesHolding(app, connectionId)).filter((table) => /^(source|store)/.test(table))).toEqual([]);
    });
  });
}

/** The tables in which any row holds this text. */
export async function tablesHolding({ deps: { db } }: App, text: string): Promise<string[]> {
  const tables = await sql<{
    name: string;
  }>`select tablename as name from pg_tables where schemaname = 'public'`.execute(db);
  const looks = tables.rows.map(
    ({ name }) =>
      `select '${name}' as name where exists (select from "${name}" as row, wanted where strpos(row::text, text) > 0)`,
  );
  const { rows } = await sql<{
    name: string;
  }>`with wanted (text) as (select ${text}::text) ${sql.raw(looks.join(' union all '))}`.execute(db);
  return rows.map(({ name }) => name);
}
