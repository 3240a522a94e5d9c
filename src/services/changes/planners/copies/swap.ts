import { getDomain } from 'tldts';
import type { LiveEntity } from '../../../../domain/campaigns/entity.js';
import { differences, type Fields, pickFields } from '../../../../domain/campaigns/fields.js';
import { type CreateStep, type PlanRow, updatesOf } from '../../../../domain/changes/plan.js';
import { defined } from '../../../../domain/collections.js';
import { Refusal } from '../../../../domain/refusal.js';
import type { Deps } from '../../../deps.js';
import type { UpdateRequest } from '../updates.js';
import { Copier } from './copier.js';

/** What a live ad is to show instead: a new link or asset in its own creative, or another creative whole. */
export interface Swap {
  link?: string;
  assetId?: string;
  creativeId?: string;
}

export interface PreparedSwap {
  set: UpdateRequest['set'];
  /** Adds to the ad's update the creative that it needs, since a creative cannot be edited. */
  complete(row: PlanRow): PlanRow;
}

export const SWAP_NOTE =
  'Meta reviews an ad again when its creative changes, and its ad set may start learning anew. A new link or asset makes a new post, ' +
  'without the likes and comments of the old one; an undo brings those back.';

/** Prepares the swaps of one batch, with one client and one set of notes for each account. */
export class Swapper {
  private readonly copiers = new Map<string, Promise<Copier>>();

  constructor(private readonly deps: Deps) {}

  async notes(): Promise<string[]> {
    const opened = await Promise.allSettled(this.copiers.values());
    return opened.flatMap((copier) => (copier.status === 'fulfilled' ? copier.value.notes : []));
  }

  async prepare({ account, target }: UpdateRequest, swap: Swap): Promise<PreparedSwap> {
    if (account.platform !== 'meta')
      throw new Refusal(
        'not_supported',
        "link, assetId and creativeId are for Meta. On Google Ads, set an ad's finalUrl or texts with google_ads_edit.",
      );
    const opening = this.copiers.get(account.id) ?? Copier.open(this.deps, account);
    this.copiers.set(account.id, opening);
    try {
      const copier = await opening;
      return await (swap.creativeId ? withExisting(copier, swap.creativeId) : withRevised(copier, target.id, swap));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // It is raised again for its own row, so that a batch names all its faults together.
      const set = () => {
        throw error;
      };
      return { set, complete: (row) => row };
    }
  }
}

/** Only what differs, so that the preview shows a change of link as one line. */
function changesTo({ fields, id }: LiveEntity, shown: Fields): Fields {
  const set = pickFields(shown, differences(shown, fields));
  if (Object.keys(set).length === 0)
    throw new Refusal('no_change', `The ad "${fields.name}" (${id}) already shows that. There is nothing to propose.`);
  const domain = set.finalUrl && getDomain(set.finalUrl);
  // Meta counts an ad's conversions on this domain alone.
  const movesSite = domain && fields.conversionDomain && domain !== getDomain(fields.finalUrl ?? '');
  return movesSite ? { ...set, conversionDomain: domain } : set;
}

const TOLD_IF_LOST = [
  'urlTags',
  'instagramId',
  'optOuts',
  'headline',
  'primaryText',
  'description',
  'callToAction',
] as const;

async function withExisting({ client, account }: Copier, creativeId: string): Promise<PreparedSwap> {
  const creative = await client.read({ type: 'creative', id: creativeId });
  if (!creative) throw new Refusal('entity_not_found', `"${account.name}" has no creative ${creativeId}.`);
  // What the new creative lacks, such as URL tags, has to show as lost.
  const lacking = ({ fields }: LiveEntity) =>
    pickFields(
      {},
      TOLD_IF_LOST.filter((name) => fields[name]),
    );
  const shown = defined(creative.fields);
  return { set: (ad) => changesTo(ad, { ...lacking(ad), ...shown, creativeId }), complete: (row) => row };
}

async function withRevised(copier: Copier, adId: string, { link, assetId }: Swap): Promise<PreparedSwap> {
  const [source, asset] = await Promise.all([
    copier.copying.readAd(adId),
    assetId ? copier.findAsset(assetId) : undefined,
  ]);
  if (!source)
    throw new Refusal(
      'entity_not_found',
      `"${copier.account.name}" has no ad ${adId}. Check entityId with campaigns_structure.`,
    );
  const { set, carried, notes } = await copier.revise(source, { finalUrl: link, asset });
  return {
    set(ad) {
      if (ad.fields.creativeId !== source.creative.id)
        throw new Refusal('changed_since', `"${source.name}" is being edited on Meta. Try again.`, true);
      const isSame =
        (!link || link === ad.fields.finalUrl) &&
        (!asset || [ad.fields.imageHash, ad.fields.videoId].includes(asset.id));
      const changes = changesTo(ad, isSame ? {} : set);
      copier.tell('ad', source, ...notes);
      return changes;
    },
    complete(row) {
      const creative: CreateStep = { id: `${row.id}-creative`, op: 'create', type: 'creative', set, carried, from: {} };
      const updates = updatesOf(row).map((step) => ({
        ...step,
        expect: { ...step.expect, creativeId: source.creative.id },
        from: { creativeId: creative.id },
      }));
      return { ...row, steps: [creative, ...updates] };
    },
  };
}
