import type { Generated } from 'kysely';
import type { Json } from '../json.js';

export interface Transfer {
  sessionId: string;
  /** The bytes that the platform wants next. `end` is exclusive. */
  start: number;
  end: number;
  /** The saved state of a SHA-256 of the bytes before `start`. */
  hashState: string | null;
  /** The digest up to `end`, kept before the next request leaves, since the platform may have it without our knowing. */
  offered?: string;
}

export interface UploadTables {
  uploads: { key: string; platformId: string | null; transfer: Json<Transfer | null>; writtenAt: Date };
  uploadedFiles: { id: Generated<string>; workspaceId: string; sizeBytes: number; createdAt: Date };
  uploadedParts: { fileId: string; position: number; content: Buffer };
}
