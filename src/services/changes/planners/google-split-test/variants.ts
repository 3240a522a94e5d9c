import { biddingName, strategyNamed, TARGET_OF } from '../../../../domain/campaigns/google-ads/bidding.js';
import { fitsIn, MEDIA_OF_FORMAT } from '../../../../domain/campaigns/google-ads/media.js';
import type { AdText, Part, ValueName, Values } from '../../../../domain/campaigns/google-ads/parts.js';
import type { Subject } from '../../../../domain/campaigns/google-ads/split-test.js';
import type { Fault } from '../../../../domain/changes/atomic.js';
import { groupBy, indexBy } from '../../../../domain/collections.js';
import { fromMajor } from '../../../../domain/money.js';
import type { Atomic } from '../../../../providers/atomic.js';

/** Only what the tested variable calls for. */
export interface GoogleVariant {
  name?: string;
  headlines?: string[];
  longHeadlines?: string[];
  descriptions?: string[];
  path1?: string;
  path2?: string;
  /** Asset ids. */
  images?: string[];
  logos?: string[];
  videos?: string[];
  bidStrategy?: string;
  targetCpa?: number;
  targetRoas?: number;
  maxCpc?: number;
  searchPartners?: boolean;
  displayNetwork?: boolean;
}

export interface Variation {
  set: Values;
  /** Where in the variant each value came from. */
  paths: Partial<Record<ValueName, string>>;
  faults: Fault[];
}

const MEDIA = ['images', 'logos', 'videos'] as const;

export async function assetsOf(atomic: Atomic, variants: GoogleVariant[]): Promise<Map<string, Part>> {
  const ids = variants.flatMap((variant) => MEDIA.flatMap((field) => variant[field] ?? []));
  return indexBy(await atomic.list('asset', 'id', ids), ({ id }) => id);
}

/** A text that A has too keeps its pin. */
const withPins = (texts: string[], before: AdText[] | null | undefined): AdText[] =>
  texts.map((text) => before?.find((one) => one.text === text) ?? { text });

/** The values in which a variant differs from A. An image replaces A's images of its own shape. */
export function variationOf(
  variant: GoogleVariant,
  path: string,
  a: Subject,
  campaign: Subject,
  assets: Map<string, Part>,
): Variation {
  const { name: _, images, logos, videos, bidStrategy, targetCpa, targetRoas, maxCpc, ...plain } = variant;
  const { headlines, longHeadlines, descriptions, ...set } = plain;
  const own: Variation = {
    set,
    paths: Object.fromEntries(Object.keys(plain).map((name) => [name, `${path}.${name}`])),
    faults: [],
  };
  const fault = (field: string, message: string) => own.faults.push({ path: `${path}.${field}`, message });

  for (const name of ['headlines', 'longHeadlines', 'descriptions'] as const) {
    const texts = variant[name];
    if (texts && !a.values[name]) fault(name, 'this kind of ad has none. Leave it out.');
    else if (texts) own.set[name] = withPins(texts, a.values[name]);
  }
  for (const field of MEDIA) {
    const lists = MEDIA_OF_FORMAT[a.values.format ?? '']?.[field] ?? [];
    const placed = (variant[field] ?? []).flatMap((id, index) => {
      const values = assets.get(id)?.values;
      const list = lists.find((one) => values && fitsIn(one, values));
      const why = values
        ? 'it does not fit this kind of ad. google_ads_library says what each is usable as.'
        : 'the account has no such asset.';
      if (!list) fault(`${field}[${index}]`, why);
      return list ? { list, id } : [];
    });
    for (const [list, same] of groupBy(placed, (one) => one.list)) {
      own.set[list] = same.map(({ id }) => id);
      own.paths[list] = `${path}.${field}`;
    }
  }

  const targets = { targetCpa, targetRoas, maxCpc };
  if (!bidStrategy && Object.values(targets).every((target) => target === undefined)) return own;
  const strategy = bidStrategy ? strategyNamed(bidStrategy) : (campaign.values.bidStrategy ?? '');
  if (a.kind === 'ad_group' && (bidStrategy || maxCpc))
    fault(bidStrategy ? 'bidStrategy' : 'maxCpc', `it belongs to the campaign. Give ${campaign.id} as entityId.`);
  for (const [name, amount] of Object.entries(targets) as [keyof typeof targets, number | undefined][]) {
    if (name === TARGET_OF[strategy]) {
      Object.assign(own.set, {
        [name]: amount === undefined ? null : name === 'targetRoas' ? amount : String(fromMajor(amount)),
      });
      own.paths[name] = `${path}.${name}`;
    } else if (amount) fault(name, `${biddingName(strategy)} does not take it. Give a bidStrategy that does.`);
  }
  if (a.kind === 'campaign') own.set.bidStrategy = strategy;
  return own;
}
