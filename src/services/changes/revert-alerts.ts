import type { Membership } from '../../domain/access/principal.js';
import type { Reason } from '../../domain/refusal.js';
import { DAY, later } from '../../domain/time.js';
import { listStuckReverts } from '../../store/changes/reverts.js';
import type { Deps } from '../deps.js';
import { viewProposals } from './proposal-view.js';

const ALERT_FOR_MS = 7 * DAY;

export interface RevertAlert extends Reason {
  actionId: string;
  url: string;
}

/** The latest scheduled reverts that left a change in force. One counts until that change is undone, or for a week. */
export async function revertAlerts(deps: Deps, workspaceId: string, reader: Membership): Promise<RevertAlert[]> {
  const since = later(deps.clock.now(), -ALERT_FOR_MS);
  const views = await viewProposals(
    deps,
    await listStuckReverts(deps.db, { workspaceId, within: reader.accountIds, since }),
  );
  return views.flatMap(({ alert, proposal, url }) => (alert ? { ...alert, actionId: proposal.id, url } : []));
}
