import { createHash } from 'node:crypto';
import type { UploadStep } from '../../../domain/changes/plan.js';
import { MEGABYTE } from '../../../domain/creatives/image.js';
import { PlatformError } from '../../../providers/platform-error.js';
import type { FileBody } from '../../../providers/uploads.js';
import { findStagedMedia, readStagedMedia } from '../../../store/changes/media.js';
import { readUploadedRange } from '../../../store/changes/uploaded-files.js';
import { readDriveRange } from '../../drive/assets.js';
import type { Task } from './task.js';

export interface Source extends Omit<FileBody, 'bytes'> {
  /** Exactly the bytes from `start` up to `end`, or an error. */
  read(start: number, end: number): AsyncIterable<Uint8Array>;
}

export class SourceChanged extends PlatformError {
  constructor(name: string) {
    super('refused', `"${name}" is no longer the file that was approved, so it was not used. Propose it again.`);
  }

  override get reason() {
    return { code: 'source_changed', message: this.message };
  }
}

export async function sourceOf({ deps, proposal, row }: Task, { file, contentSha256 }: UploadStep): Promise<Source> {
  const { name } = row.entity;
  const { workspaceId } = proposal;
  const manifest = file ?? (await findStagedMedia(deps.db, workspaceId, contentSha256));
  if (!manifest) throw new SourceChanged(name);

  async function* staged(start: number, end: number) {
    if (file?.from === 'upload') return yield* readUploadedRange(deps.db, file.id, start, end);
    for (let at = start; at < end; at += MEGABYTE)
      yield await readStagedMedia(deps.db, workspaceId, contentSha256, at, Math.min(MEGABYTE, end - at));
  }
  return {
    name,
    mimeType: manifest.mimeType,
    sizeBytes: manifest.sizeBytes,
    async *read(start, end) {
      let left = end - start;
      const parts =
        file?.from === 'drive' ? await readDriveRange(deps, workspaceId, file.id, start, end) : staged(start, end);
      for await (const part of parts) {
        left -= part.length;
        if (left < 0) break;
        yield part;
      }
      if (left !== 0) throw new SourceChanged(name);
    },
  };
}

/** All of a source. It ends in an error unless those were the approved bytes. */
export async function* checkedBytes(source: Source, sha256: string): AsyncIterable<Uint8Array> {
  const hash = createHash('sha256');
  for await (const part of source.read(0, source.sizeBytes)) {
    hash.update(part);
    yield part;
  }
  if (hash.digest('hex') !== sha256) throw new SourceChanged(source.name);
}
