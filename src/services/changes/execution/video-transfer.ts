import { createSHA256, type IHasher } from 'hash-wasm';
import type { UploadStep } from '../../../domain/changes/plan.js';
import { HOUR, later } from '../../../domain/time.js';
import type { Receipt, SendPermit } from '../../../providers/platform.js';
import { PlatformError } from '../../../providers/platform-error.js';
import type { UploadSession } from '../../../providers/uploads.js';
import type { Transfer } from '../../../store/changes/schema.js';
import type { Upload } from '../../../store/changes/uploads.js';
import type { Request } from './clearance.js';
import { pendingAgain, type Task, uploadsOf } from './task.js';
import { type Source, SourceChanged } from './upload-source.js';

interface Job {
  task: Task;
  step: UploadStep;
  source: Source;
  key: string;
}

/** A session that is refused after lying this long has most likely expired, which says nothing against the file. */
const IDLE_MS = HOUR;

/** Starts a video, sends its next chunk, or finishes it. Its last chunk leaves only if all of it has the approved hash. */
export async function nextVideoRequest(job: Job, known: Upload | undefined): Promise<Request> {
  const { task, step, source } = job;
  const uploads = uploadsOf(task);
  const hash = known?.transfer && (await resumedHash(known.transfer));
  if (!known?.transfer || !known.platformId || !hash)
    return advancing(job, { start: 0, hashState: null }, (permit) => uploads.startVideo(source.sizeBytes, permit));

  const { platformId: id, transfer, writtenAt } = known;
  const { bytes, hashState, digest } = await readChunk(source, transfer, hash);
  const isApproved =
    (transfer.offered ?? digest) === digest && (transfer.end < source.sizeBytes || digest === step.contentSha256);
  const mayHaveExpired = later(writtenAt, IDLE_MS) < task.deps.clock.now();
  const upload = noted(job, id, { ...transfer, offered: digest });
  // The refusal goes through an intent, since only the holder of the lock may give the session up.
  if (!isApproved)
    return { write: () => Promise.reject(new SourceChanged(source.name)), sequel: () => givenUp(job, false) };

  if (transfer.start < source.sizeBytes) {
    const chunk = { ...source, sizeBytes: transfer.end - transfer.start, bytes };
    const send = async (permit: SendPermit) => ({ id, ...(await uploads.sendChunk(transfer, chunk, permit)) });
    return { ...advancing(job, { start: transfer.end, hashState }, send, mayHaveExpired), upload };
  }
  return {
    upload,
    write: async (permit) => ({ id, ...(await uploads.finishVideo(transfer, source.name, permit)) }),
    sequel(answer) {
      if (!(answer instanceof PlatformError)) return { upload: noted(job, id, null) };
      // A second finish may be refused because the first took effect, so the video is then waited for.
      return transfer.offered
        ? { upload: noted(job, id, null), patch: pendingAgain(null) }
        : givenUp(job, mayHaveExpired);
    },
  };
}

/** Node's own SHA-256 cannot save its state, so a resumed video would have to be read again from the start. */
async function resumedHash({ hashState }: Transfer): Promise<IHasher | null> {
  const hash = (await createSHA256()).init();
  try {
    return hashState ? hash.load(Buffer.from(hashState, 'base64')) : hash;
  } catch {
    // Another version of the library saved it.
    return null;
  }
}

async function readChunk(source: Source, { start, end }: Transfer, hash: IHasher) {
  const bytes: Uint8Array[] = [];
  if (start < end) for await (const part of source.read(start, end)) bytes.push(part);
  for (const part of bytes) hash.update(part);
  return { bytes, hashState: Buffer.from(hash.save()).toString('base64'), digest: hash.digest('hex') };
}

/** A request after which the platform should want the bytes from `reached.start` on. */
function advancing(
  job: Job,
  reached: Pick<Transfer, 'start' | 'hashState'>,
  send: (permit: SendPermit) => Promise<Receipt & UploadSession>,
  mayHaveExpired = false,
): Request {
  const { name, sizeBytes } = job.source;
  let next: Transfer | undefined;
  return {
    async write(permit) {
      const { id, traceId, sessionId, start, end } = await send(permit);
      if (start !== reached.start || end > sizeBytes || (end <= start && end !== sizeBytes) || end < start)
        throw new PlatformError('refused', `The platform lost its place in the upload of "${name}".`);
      next = { ...reached, sessionId, end };
      return { id, traceId };
    },
    sequel(answer) {
      if (answer instanceof PlatformError || !next) return givenUp(job, mayHaveExpired);
      const message = `Uploading: ${Math.floor((100 * next.start) / sizeBytes)}% sent.`;
      return { upload: noted(job, answer.id, next), patch: pendingAgain({ code: 'uploading', message }) };
    },
  };
}

const noted = ({ task, key }: Job, platformId: string | null, transfer: Transfer | null): Upload => ({
  key,
  platformId,
  transfer,
  writtenAt: task.deps.clock.now(),
});

const givenUp = (job: Job, startsAfresh: boolean) => ({
  upload: noted(job, null, null),
  patch: startsAfresh ? pendingAgain(null) : undefined,
});
