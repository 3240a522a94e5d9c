import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { present } from '../../domain/collections.js';
import { clipped } from '../../domain/text.js';
import { PlatformError } from '../platform-error.js';
import type { Uploads } from '../uploads.js';
import type { Api } from './api.js';

async function refuseVideo(): Promise<never> {
  throw new PlatformError('refused', 'Google Ads takes videos from YouTube only.');
}

export const uploadsIn = (api: Api): Uploads => ({
  async sendImage({ name, bytes }, permit) {
    const content = await buffer(Readable.from(bytes));
    // Google refuses a name that other bytes have, and files are often called alike.
    const unique = `${clipped(name, 110)} (${createHash('sha256').update(content).digest('hex').slice(0, 8)})`;
    const create = { name: unique, imageAsset: { data: content.toString('base64') } };
    const { ids, traceId } = await api.mutate([{ assetOperation: { create } }], permit);
    return { id: present(ids[0], 'asset id'), traceId };
  },
  startVideo: refuseVideo,
  sendChunk: refuseVideo,
  finishVideo: refuseVideo,
  readVideo: refuseVideo,
});
