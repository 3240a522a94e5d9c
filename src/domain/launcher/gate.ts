import { getDomain } from 'tldts';
import type { Entity } from '../campaigns/entity.js';
import { isClosed } from '../campaigns/fields.js';
import { groupBy, unique } from '../collections.js';
import type { Reason } from '../refusal.js';
import type { Signal } from '../signals/signal.js';
import { plural } from '../text.js';
import type { Draft, Item } from './batch.js';

export const CHECKS = [
  'source_relationships',
  'tracking_verification',
  'tracked_domain_coverage',
  'ledger_health',
  'actions_readiness',
] as const;

export interface Gate {
  status: 'passed' | 'failed';
  evaluated_at: string;
  checks: { name: (typeof CHECKS)[number]; status: 'passed' | 'failed'; reasons: Reason[] }[];
}

type Mirrored = Pick<Entity, 'type' | 'id' | 'fields'>;

export interface GateFacts {
  now: Date;
  draft: Draft;
  /** Those that are still to be created. */
  items: Item[];
  /** From the mirror. */
  adSets: Map<string, Mirrored>;
  ads: Map<string, Mirrored>;
  /** Only if it delivers to this account. */
  signal: Signal | null;
  hasEvents: boolean;
  ledgerFaults: Reason[];
  actionFaults: Reason[];
}

const MOST_REASONS = 5;

const NO_SIGNAL = {
  code: 'signal_missing',
  message:
    'No Signal delivers to a dataset of this ad account. An operator can set one up with `countersign signal create`.',
};

function* sourceRelationships({ draft, items, adSets, ads }: GateFacts): Iterable<Reason> {
  for (const { source } of items) {
    const [adSet, ad] = [adSets.get(source.adSetId), ads.get(source.adId)];
    for (const [name, noun, id, found] of [
      ['source_adset', 'ad set', source.adSetId, adSet],
      ['source_ad', 'ad', source.adId, ad],
    ] as const) {
      if (!found)
        yield {
          code: `${name}_not_found`,
          message: `This account has no ${noun} ${id}. Check the id, or wait for the next sync if it is new.`,
        };
      else if (isClosed(found.fields))
        yield { code: `${name}_unavailable`, message: `The ${noun} ${id} is ${found.fields.status}. Choose another.` };
    }
    if (adSet && ad && ad.fields.adGroupId !== adSet.id)
      yield {
        code: 'source_ad_not_in_adset',
        message: `The ad ${ad.id} is in the ad set ${ad.fields.adGroupId}, and not in ${adSet.id}. Choose an ad of the source ad set.`,
      };
  }
  if (draft.mode !== 'add_to_adset') return;
  for (const [id, joining] of groupBy(items, ({ source }) => source.adSetId)) {
    const held = [...ads.values()].filter((ad) => ad.fields.adGroupId === id && !isClosed(ad.fields)).length;
    if (held + joining.length > draft.limits.itemsPerAdSet)
      yield {
        code: 'ad_set_full',
        message: `The ad set ${id} has ${plural(held, 'ad')}, and ${joining.length} more would pass Meta's ${draft.limits.itemsPerAdSet}. Archive some, or use duplicate_adset.`,
      };
  }
}

function* trackingVerification({ signal, hasEvents, items, adSets }: GateFacts): Iterable<Reason> {
  if (!signal) return yield NO_SIGNAL;
  if (signal.status !== 'active')
    yield { code: 'signal_paused', message: 'The Signal is paused. An operator can run `countersign signal resume`.' };
  if (!signal.verifiedAt && !hasEvents)
    yield {
      code: 'ingestion_unverified',
      message: 'No event has reached the Signal. Call verify_signal_ingestion, or run `countersign signal verify`.',
    };
  for (const { source } of items) {
    const pixelId = adSets.get(source.adSetId)?.fields.pixelId;
    if (pixelId && pixelId !== signal.datasetId)
      yield {
        code: 'pixel_not_tracked',
        message: `The ad set ${source.adSetId} optimises on the pixel ${pixelId}, and the Signal delivers to ${signal.datasetId}. Choose an ad set on that one.`,
      };
  }
}

/** Shops under one provider's suffix, such as myshopify.com, are different sites. */
function siteOf(address: string): string {
  const host = URL.parse(address)?.hostname ?? address;
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

function* trackedDomainCoverage({ signal, items, ads }: GateFacts): Iterable<Reason> {
  if (!signal) return yield NO_SIGNAL;
  const tracked = unique([signal.hostname, ...signal.allowedOrigins].map(siteOf));
  for (const { source, overrides } of items) {
    const ad = ads.get(source.adId);
    const link = overrides.link ?? ad?.fields.finalUrl;
    if (ad && !link)
      yield {
        code: 'destination_unknown',
        message: `The ad ${ad.id} leads to no website. Give each item a website_url.`,
      };
    if (link && !tracked.includes(siteOf(link)))
      yield {
        code: 'domain_not_tracked',
        message: `Ads lead to ${siteOf(link)}, and the Signal tracks ${tracked.slice(0, 10).join(', ')}. Correct website_url, or add the site with \`countersign signal update --origin\`.`,
      };
  }
}

const RULES: Record<(typeof CHECKS)[number], (facts: GateFacts) => Iterable<Reason>> = {
  source_relationships: sourceRelationships,
  tracking_verification: trackingVerification,
  tracked_domain_coverage: trackedDomainCoverage,
  ledger_health: ({ signal, ledgerFaults }) => (signal ? ledgerFaults : [NO_SIGNAL]),
  actions_readiness: ({ actionFaults }) => actionFaults,
};

export function judgeGate(facts: GateFacts): Gate {
  const checks = CHECKS.map((name): Gate['checks'][number] => {
    const reasons = [...new Map([...RULES[name](facts)].map((reason) => [reason.message, reason])).values()];
    return { name, status: reasons.length > 0 ? 'failed' : 'passed', reasons: reasons.slice(0, MOST_REASONS) };
  });
  const status = checks.every((check) => check.status === 'passed') ? 'passed' : 'failed';
  return { status, evaluated_at: facts.now.toISOString(), checks };
}
