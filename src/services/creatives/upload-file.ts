import { createHash } from 'node:crypto';
import type { Principal } from '../../domain/access/principal.js';
import { uploadRow } from '../../domain/changes/new-row.js';
import type { Plan } from '../../domain/changes/plan.js';
import { DIRECT_UPLOAD_TOOL } from '../../domain/changes/policy/approval.js';
import { MEGABYTE } from '../../domain/creatives/image.js';
import { checkUploadSize, kindOfFile } from '../../domain/creatives/uploaded-file.js';
import { Refusal } from '../../domain/refusal.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { lockWorkspace } from '../../store/access/workspaces.js';
import type { Proposal } from '../../store/changes/proposals.js';
import {
  deleteUploadedFile,
  insertPart,
  insertUploadedFile,
  PART_BYTES,
  uploadedBytesOf,
} from '../../store/changes/uploaded-files.js';
import { inTransaction } from '../../store/database.js';
import { propose } from '../changes/propose.js';
import { tidyUploadedFiles } from '../changes/staging.js';
import type { Deps } from '../deps.js';

const MOST_BYTES_A_WORKSPACE = 4096 * MEGABYTE;

export interface IncomingFile {
  name: string;
  sizeBytes: number;
  bytes: AsyncIterable<Buffer>;
}

async function* inParts(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  let [held, size]: [Buffer[], number] = [[], 0];
  for await (const chunk of bytes) {
    held.push(chunk);
    size += chunk.length;
    while (size >= PART_BYTES) {
      const joined = Buffer.concat(held);
      yield joined.subarray(0, PART_BYTES);
      [held, size] = [[joined.subarray(PART_BYTES)], size - PART_BYTES];
    }
  }
  if (size > 0) yield Buffer.concat(held);
}

async function reserveRoom(deps: Deps, workspaceId: string, sizeBytes: number) {
  await tidyUploadedFiles(deps);
  return inTransaction(deps.db, async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    if ((await uploadedBytesOf(transaction, workspaceId)) + sizeBytes <= MOST_BYTES_A_WORKSPACE)
      return insertUploadedFile(transaction, workspaceId, sizeBytes, deps.clock.now());
    const message = `Files on their way may take up ${MOST_BYTES_A_WORKSPACE / MEGABYTE} MB. Try again a few minutes after the others have landed.`;
    throw new Refusal('staging_full', message, true);
  });
}

/** Takes a file a part at a time, and proposes sending it to the account's library. Like an agent's image, it needs no approval. */
export async function uploadFile(
  deps: Deps,
  principal: Principal,
  account: ConnectedAccount,
  { name, sizeBytes, bytes }: IncomingFile,
): Promise<Proposal> {
  const parts = inParts(bytes);
  let { value: part } = await parts.next();
  if (!part) throw new Refusal('invalid_file', 'The file is empty.');
  const { kind, mimeType } = kindOfFile(part);
  checkUploadSize(account.platform, kind, sizeBytes);

  const { id } = await reserveRoom(deps, account.workspaceId, sizeBytes);
  const hash = createHash('sha256');
  try {
    for (let position = 0; part; position++) {
      hash.update(part);
      await insertPart(deps.db, id, position, part, deps.clock.now());
      ({ value: part } = await parts.next());
    }
  } catch (error) {
    await deleteUploadedFile(deps.db, id);
    throw error;
  }

  const file = { from: 'upload' as const, id, mimeType, sizeBytes, width: null, height: null };
  const row = uploadRow('r1', account, name, { id: 'r1-file', type: kind, contentSha256: hash.digest('hex'), file });
  const plan: Plan = { version: 1, title: `Upload "${name}"`, rows: [row], notes: [], redo: 'Upload the file again.' };
  const { credentialId, userId, clientName, role } = principal;
  return propose(deps, {
    origin: {
      workspaceId: account.workspaceId,
      credentialId,
      requesterId: userId,
      clientName,
      tool: DIRECT_UPLOAD_TOOL,
      reason: '',
    },
    requesterRole: role,
    actor: `user:${userId}`,
    plan,
  });
}
