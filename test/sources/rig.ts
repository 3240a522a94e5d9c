import { sql } from 'kysely';
import { vi } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { msUntil } from '../../src/domain/time.js';
import type { App } from '../support/app.js';
import type { Json } from '../support/meta.js';

export const PATIENTLY = { timeout: 90_000, interval: 25 };

export const sandboxUrlOf = (app: App): string => present(app.ready.sandbox, 'sandbox').url;

export const connectionsOf = async (app: App, provider: string): Promise<Json[]> =>
  (await app.agent.call('integrations_status')).connections.filter((one: Json) => one.provider === provider);

/** Waits until no sync is under way, and skips over what it has to wait for. */
export async function settle({ deps, clock }: App): Promise<void> {
  async function isSettled() {
    const { rows } = await sql<{ until: Date | null }>`
      select (run ->> 'notBefore')::timestamptz as until from sources where run is not null`.execute(deps.db);
    if (rows.length === 0) return true;
    const waitMs = Math.min(...rows.map(({ until }) => (until ? msUntil(until, clock.now()) : 0)));
    if (waitMs > 0) await clock.advance(waitMs);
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
