import { type Layers, withEdit } from '../../domain/layered-settings.js';
import { lockAuditHead } from '../../store/changes/audit.js';
import { type Db, inTransaction } from '../../store/database.js';
import type { Deps } from '../deps.js';
import { type Actor, type AuditEvent, audit } from './audit.js';

export interface SettingsEdit {
  workspaceId: string;
  /** Edits that account's overrides instead of the workspace's settings. */
  accountId?: string;
  /** Undefined takes a setting back to what it inherits. */
  values: Record<string, unknown>;
  actor: Actor;
}

/** Where the versions of one kind of settings are kept. */
interface Versions<Settings> {
  kind: AuditEvent['kind'];
  current(db: Db, workspaceId: string): Promise<Layers<Settings>>;
  insert(db: Db, workspaceId: string, layers: Layers<Settings>, now: Date): Promise<unknown>;
}

/** Stores and audits a new version with the checked `edit`. Earlier ones are kept. */
export const storeEdit = <Settings>(
  deps: Deps,
  { kind, current, insert }: Versions<Settings>,
  { workspaceId, accountId, actor }: SettingsEdit,
  edit: Partial<Settings>,
): Promise<Layers<Settings>> =>
  inTransaction(deps.db, async (transaction) => {
    // The chain's lock also puts two edits in order.
    await lockAuditHead(transaction, workspaceId);
    const data = withEdit(await current(transaction, workspaceId), edit, accountId);
    await insert(transaction, workspaceId, data, deps.clock.now());
    await audit(deps, transaction, { workspaceId, kind, actor, subjectId: accountId ?? workspaceId, data });
    return data;
  });
