import type { Workspace } from '../../domain/access/principal.js';
import { Refusal } from '../../domain/refusal.js';
import { HOUR, later, MINUTE } from '../../domain/time.js';
import { PlatformError } from '../../providers/platform-error.js';
import { RECORD_SOURCES } from '../../providers/sources.js';
import { listConnections, updateConnection } from '../../store/integrations/connections.js';
import { listSources } from '../../store/sources/list.js';
import type { Deps } from '../deps.js';
import { connectProvider } from '../integrations/connect.js';
import { requestSourceSync } from './sync.js';
import { waitForSources } from './wait.js';

export interface SandboxSources {
  url: string;
  isUnchanged: boolean;
  /** The providers to connect. By default, all. */
  sources?: string[];
}

/** Connects the Sandbox workspace to every simulated source, and waits for those that have never been read. */
export async function ensureSandboxSources(deps: Deps, workspace: Workspace, sandbox: SandboxSources): Promise<void> {
  const wanted = RECORD_SOURCES.filter(({ provider }) => sandbox.sources?.includes(provider) ?? true);
  if (wanted.length === 0) return;
  const { db, clock, log } = deps;
  const [known, connections] = await Promise.all([
    listSources(db, workspace.id),
    listConnections(db, { workspaceId: workspace.id }),
  ]);
  const hourAgo = later(clock.now(), -HOUR);

  async function ensure({ provider, terms, sandbox: { path, secrets } }: (typeof wanted)[number]): Promise<string[]> {
    const baseUrl = sandbox.url + path;
    // The simulators' port can change from one start to the next.
    for (const { id } of connections.filter((one) => one.provider === provider && one.baseUrl !== baseUrl))
      await updateConnection(db, id, { baseUrl });
    const read = known.filter(
      (source) => source.provider === provider && source.streams.some(({ syncedAt }) => syncedAt),
    );
    if (sandbox.isUnchanged && read.length >= secrets.length) {
      // They catch up in the background, and show gaps until then.
      for (const { connectionId, streams } of read)
        if (streams.some(({ syncedAt }) => !syncedAt || syncedAt < hourAgo))
          await requestSourceSync(deps, connectionId);
      return [];
    }
    const ids: string[] = [];
    try {
      for (const secret of secrets) {
        const { connectionId } = await connectProvider(deps, {
          workspace,
          platform: provider,
          access: { secret, baseUrl },
        });
        await requestSourceSync(deps, connectionId);
        ids.push(connectionId);
      }
    } catch (error) {
      if (!(error instanceof PlatformError || error instanceof Refusal)) throw error;
      log.warn(`The sandbox's ${terms.name} is not connected. ${error.message}`);
    }
    return ids;
  }
  await waitForSources(deps, workspace.id, (await Promise.all(wanted.map(ensure))).flat(), MINUTE);
}
