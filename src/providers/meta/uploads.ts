import { z } from 'zod';
import { present } from '../../domain/collections.js';
import { attempt, PlatformError } from '../platform-error.js';
import type { Uploads, Video } from '../uploads.js';
import { succeeded, text } from './nodes.js';
import type { MetaAccount } from './read-entity.js';

const images = z.object({ images: z.record(z.string(), z.object({ hash: z.string() })) });

const offset = z.union([z.string().regex(/^\d+$/), z.int()]).transform(Number);
const offsets = z.object({ start_offset: offset, end_offset: offset });
const started = offsets.extend({ upload_session_id: z.string(), video_id: z.string() });

/** The error for a chunk at the wrong offset names the right one. `error_data` comes as an object or as JSON text. */
const wrongOffset = z
  .object({ error: z.object({ error_subcode: z.literal(1_363_037), error_data: z.unknown() }) })
  .transform(({ error: { error_data: data } }) => {
    const said = typeof data === 'string' ? data : JSON.stringify(data ?? null);
    return Object.fromEntries([...said.matchAll(/"(\w+_offset)":\s*"?(\d+)/g)].map(([, name, at]) => [name, at]));
  })
  .pipe(offsets);

const videoNode = z.object({
  status: z.object({
    video_status: z.string(),
    processing_phase: z.object({ errors: z.array(z.object({ message: text })) }).catch({ errors: [] }),
  }),
  picture: z.string().optional(),
  thumbnails: z
    .object({ data: z.array(z.object({ uri: z.string(), is_preferred: z.boolean().optional() })) })
    .optional(),
});

function toVideo({ status, picture, thumbnails }: z.infer<typeof videoNode>): Video | null {
  const word = status.video_status;
  if (word === 'uploading') return null;
  const frames = thumbnails?.data ?? [];
  // Until a video is ready, its picture is a grey stand-in.
  const thumbnailUrl =
    (word === 'ready' && ((frames.find((one) => one.is_preferred) ?? frames[0])?.uri ?? picture)) || null;
  const hasFailed = ['error', 'expired', 'upload_failed'].includes(word);
  const issues = status.processing_phase.errors.map(({ message }) => message);
  return { state: hasFailed ? 'failed' : thumbnailUrl ? 'ready' : 'processing', thumbnailUrl, issues };
}

export async function readVideo({ graph }: MetaAccount, id: string): Promise<Video | null> {
  if (!/^\d+$/.test(id)) return null;
  const node = await attempt(graph.get(id, { fields: 'status,picture,thumbnails{uri,is_preferred}' }, videoNode));
  if (!(node instanceof PlatformError)) return toVideo(node);
  if (node.kind === 'not_found') return null;
  throw node;
}

/** Meta tells an image's type by the end of its name. */
const withExtension = (name: string, mimeType: string) =>
  /\.(jpe?g|png|gif)$/i.test(name) ? name : `${name}.${mimeType.replace('image/', '')}`;

export function uploadsOf(account: MetaAccount): Uploads {
  const { graph, id: act } = account;
  const path = `${act}/advideos`;
  return {
    async sendImage(image, permit) {
      const file = { field: 'filename', body: { ...image, name: withExtension(image.name, image.mimeType) } };
      const { data, traceId } = await graph.post({ path: `${act}/adimages`, params: {}, file, shape: images, permit });
      return { id: present(Object.values(data.images)[0], 'hash of the uploaded image').hash, traceId };
    },

    async startVideo(sizeBytes, permit) {
      const params = { upload_phase: 'start', file_size: sizeBytes };
      const { data, traceId } = await graph.post({ path, params, shape: started, permit });
      const { video_id: id, upload_session_id: sessionId, start_offset: start, end_offset: end } = data;
      return { id, traceId, sessionId, start, end };
    },

    async sendChunk({ sessionId, start }, chunk, permit) {
      const { data, traceId } = await graph.post({
        path,
        params: { upload_phase: 'transfer', upload_session_id: sessionId, start_offset: start },
        file: { field: 'video_file_chunk', body: chunk },
        shape: offsets,
        errorShape: wrongOffset,
        permit,
      });
      return { traceId, sessionId, start: data.start_offset, end: data.end_offset };
    },

    async finishVideo({ sessionId }, title, permit) {
      const params = { upload_phase: 'finish', upload_session_id: sessionId, title };
      const { traceId } = await graph.post({ path, params, shape: succeeded, permit });
      return { traceId };
    },

    readVideo: (id) => readVideo(account, id),
  };
}
