import { canonicalJson } from '../../domain/digest.js';
import { type AuditRecord, appendAuditRecords, lockAuditHead } from '../../store/changes/audit.js';
import type { Db } from '../../store/database.js';
import type { Keyring } from '../access/keyring.js';
import type { Deps } from '../deps.js';

export type Actor = `user:${string}` | `credential:${string}` | 'operator' | 'policy' | 'engine';

export interface AuditEvent {
  workspaceId: string;
  kind: `${'automation' | 'proposal' | 'step' | 'policy' | 'standard' | 'freeze' | 'restore'}.${string}`;
  actor: Actor;
  subjectId: string;
  data: object;
}

/** Keyed with a secret that Postgres never sees, so that whoever can edit the table cannot mend the chain. */
export const hashOfRecord = (keyring: Keyring, previousHash: string, record: Omit<AuditRecord, 'hash'>): string =>
  keyring.sign(`audit ${record.workspaceId}`, canonicalJson({ ...record, hash: previousHash }));

/** Call it last in the transaction that records the facts: it holds up the workspace's other writers until the commit. */
export async function audit(
  { keyring, clock }: Pick<Deps, 'keyring' | 'clock'>,
  transaction: Db,
  ...events: AuditEvent[]
): Promise<void> {
  if (!events[0]) return;
  let head = await lockAuditHead(transaction, events[0].workspaceId);
  const at = clock.now();
  const records = events.map((event) => {
    const record = { ...event, position: head.position + 1, at };
    head = { ...head, position: record.position, hash: hashOfRecord(keyring, head.hash, record) };
    return { ...record, hash: head.hash };
  });
  await appendAuditRecords(transaction, records, head);
}

export const aboutProposal = (proposal: { id: string; workspaceId: string }) => ({
  workspaceId: proposal.workspaceId,
  subjectId: proposal.id,
});
