import { uploadRow } from '../../changes/new-row.js';
import type { CreateStep } from '../../changes/plan.js';
import { unlessEmpty } from '../../collections.js';
import {
  cardSlot,
  MAIN_SLOT,
  type MediaFile,
  type MediaSource,
  mediaEntry,
  RATIOS,
  ratioOf,
} from '../../creatives/media.js';
import type { AdSpec } from '../description.js';
import type { Site, Spot } from './site.js';

export interface Slotted {
  slot: string;
  source: MediaSource;
}

const NOT_FOUND: Record<string, string> = {
  image: 'the account has no such image. Use one that campaign_media lists, or upload it first.',
  video: 'the account has no such video. Use one that campaign_media lists.',
  staged: 'this account has no image staged under that id, or no longer. Send it again.',
  drive: 'no usable Drive file has that id. Read its folder again with drive_folder.',
};

function find(spot: Spot, field: string, id: string): MediaSource | undefined {
  const source = spot.site.facts.media.get(id);
  if (!source) return spot.fault(field, NOT_FOUND[id.slice(0, id.indexOf(':'))] ?? 'no such media.', 'asset_not_found');
  // A video that is still processing is waited for.
  if (source.from === 'account' && !source.ready && !['processing', 'uploading'].includes(source.status ?? ''))
    return spot.fault(
      field,
      `Meta reports ${id} as ${source.status ?? 'not ready'}. Choose another.`,
      'asset_not_ready',
    );
  return source;
}

export function slotsOf(spot: Spot, { media = [], cards }: AdSpec): Slotted[] {
  const slots: Slotted[] = [];
  for (const [index, card] of (cards ?? []).entries()) {
    const source = find(spot, `cards[${index}].media`, card.media);
    if (source) slots.push({ slot: cardSlot(index), source });
  }
  for (const [index, one] of media.entries()) {
    const field = `media[${index}]`;
    const source = find(spot, field, typeof one === 'string' ? one : one.id);
    if (!source) continue;
    const slot = media.length === 1 ? MAIN_SLOT : typeof one === 'string' ? ratioOf(source) : one.ratio;
    const twin = slots.find((other) => other.slot === slot);
    if (!slot)
      spot.fault(
        field,
        `its ratio is unknown, or none of ${RATIOS.join(', ')}. Give it as {id, ratio}.`,
        'unknown_ratio',
      );
    else if (twin)
      spot.fault(
        field,
        `"${source.name}" and "${twin.source.name}" are both ${slot}. Keep one, or make them two ads or a carousel.`,
        'ratio_repeated',
      );
    else slots.push({ slot, source });
  }
  return slots;
}

/** The same bytes get one row, however many ads show them. */
function uploadOf(site: Site, { kind, name, contentSha256, ...file }: MediaFile): string {
  const id = site.uploads.get(contentSha256)?.id ?? `u${site.uploads.size + 1}`;
  if (!site.uploads.has(contentSha256))
    site.uploads.set(contentSha256, uploadRow(id, site.facts.account, name, { id, type: kind, contentSha256, file }));
  return id;
}

export function mediaOf(site: Site, slots: Slotted[]): { media: string[]; uploads: CreateStep['uploads'] } {
  const uploads = slots.flatMap(({ slot, source }) =>
    source.from === 'account' ? [] : { slot, kind: source.kind, stepId: uploadOf(site, source) },
  );
  return {
    media: slots.flatMap(({ slot, source }) => (source.from === 'account' ? mediaEntry(slot, source) : [])),
    uploads: unlessEmpty(uploads),
  };
}
