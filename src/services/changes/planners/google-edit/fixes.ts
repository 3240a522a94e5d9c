import { describeEntity, type LiveEntity } from '../../../../domain/campaigns/entity.js';
import { differences, type Fields } from '../../../../domain/campaigns/fields.js';
import type { EditRequest, Settings } from '../../../../domain/campaigns/google-ads/edit/request.js';
import type { PartKind, Values } from '../../../../domain/campaigns/google-ads/parts.js';
import type { Plan } from '../../../../domain/changes/plan.js';
import { groupBy, indexBy, unique } from '../../../../domain/collections.js';
import { Refusal } from '../../../../domain/refusal.js';
import type { Fixes } from '../../../../domain/reporting/findings/fixes.js';
import { leadsToSite, tagsIn } from '../../../../domain/reporting/findings/url-tags.js';
import { plural } from '../../../../domain/text.js';
import type { Atomic } from '../../../../providers/atomic.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { listEntities } from '../../../../store/campaigns/entities.js';
import { openAccount } from '../../../access/account-client.js';
import type { Deps } from '../../../deps.js';
import { atomicOf } from '../../find-parts.js';
import { readLive } from '../live-entities.js';
import { planGoogleEdit } from './index.js';

interface Fix {
  live: LiveEntity;
  set: Fields;
}

/** Edits the live campaigns: on Google a copy would start without its history, and learn again. */
export async function planGoogleFixes(
  deps: Deps,
  account: ConnectedAccount,
  fixes: Fixes,
  findingCount: number,
  notes: string[],
): Promise<Plan> {
  const client = openAccount(deps, account, 'read');
  const asked = [...fixes].map(([id, fix]) => ({ id, ...fix }));
  const found = await readLive(client, asked);
  const fresh = asked.map(({ name, seen, set }, index): Fix => {
    const live = found[index];
    if (live && differences(seen, live.fields).length === 0) return { live, set };
    const remedy = 'Run integrations_sync, then findings_review again.';
    throw new Refusal('stale_finding', `"${name}" has changed on Google Ads since the last sync. ${remedy}`, true);
  });

  const items = new Map<string, EditRequest>();
  const put = (field: string, id: string, set: Settings) =>
    items.set(id, { [field]: id, set: { ...items.get(id)?.set, ...set } });
  for (const { live, set } of fresh) {
    if (set.finalUrl) put(fieldOf(live), live.id, { finalUrl: set.finalUrl });
    if (set.networks) put('campaignId', live.id, networksOff(live.fields.networks ?? [], set.networks));
  }
  const retagged = await suffixesFor(
    atomicOf(client),
    fresh.filter(({ set }) => set.urlTags),
    notes,
  );
  for (const [campaignId = '', own] of groupBy(retagged, ({ live }) => live.fields.campaignId ?? undefined)) {
    const [suffix, another] = unique(own.map(({ suffix }) => suffix));
    const isForAll =
      !another && own.every(({ inherits }) => inherits) && own.length === (await linkCount(deps, account, campaignId));
    // On the campaign it covers later ads too, and sends none back to review.
    if (isForAll) put('campaignId', campaignId, { finalUrlSuffix: suffix });
    else for (const { live, suffix } of own) put(fieldOf(live), live.id, { finalUrlSuffix: suffix });
  }
  if (items.size === 0) throw new Refusal('fix_not_applicable', `findingIds: ${notes.slice(0, 5).join(' ')}`);
  const title = `Fix ${plural(findingCount, 'finding')} on the live campaigns`;
  const ids = [...items.keys()];
  return planGoogleEdit(deps, account, [...items.values()], {
    title,
    notes,
    pathOf: (index) => `findingIds, the fix of ${ids[index]}`,
  });
}

const fieldOf = ({ type }: LiveEntity) => (type === 'ad' ? 'adId' : 'assetGroupId');

function networksOff(on: string[], kept: string[]): Settings {
  const goes = (network: string) => on.includes(network) && !kept.includes(network);
  return {
    ...(goes('search_partners') && { searchPartners: false }),
    ...(goes('display') && { displayNetwork: false }),
  };
}

async function linkCount({ db }: Deps, account: ConnectedAccount, campaignId: string): Promise<number> {
  const entities = await listEntities(db, { accountIds: [account.id], campaignId });
  return entities.filter(({ fields }) => fields.status !== 'deleted' && leadsToSite(fields)).length;
}

/** Google applies only the nearest suffix, so a new one must carry on what the old one had. A tracking template is left alone. */
async function suffixesFor(atomic: Atomic, fixes: Fix[], notes: string[]) {
  const read = (kind: PartKind, idOf: (live: LiveEntity) => string | null | undefined | false) =>
    atomic.list(
      kind,
      'id',
      fixes.flatMap(({ live }) => idOf(live) || []),
    );
  const parts = await Promise.all([
    read('ad', ({ type, id }) => type === 'ad' && id),
    read('asset_group', ({ type, id }) => type !== 'ad' && id),
    read('ad_group', ({ fields }) => fields.adGroupId),
    read('campaign', ({ fields }) => fields.campaignId),
  ]);
  const byId = indexBy(parts.flat(), ({ id }) => id);
  return fixes.flatMap(({ live, set }) => {
    const { adGroupId, campaignId, urlTags } = live.fields;
    const [own, group, campaign] = [live.id, adGroupId, campaignId].map(
      (id): Values => byId.get(id ?? '')?.values ?? {},
    );
    const nearest = (name: 'finalUrlSuffix' | 'trackingTemplate') => own?.[name] ?? group?.[name] ?? campaign?.[name];
    const old = tagsIn(urlTags);
    const changed = [...tagsIn(set.urlTags)].filter(([name, tag]) => old.get(name) !== tag);
    const known = nearest('finalUrlSuffix');
    if (changed.some(([name]) => old.has(name) && !tagsIn(known).has(name))) {
      notes.push(
        `Not fixed: the wrong tags of ${describeEntity(live)} come from a tracking template, or from the account's settings.`,
      );
      return [];
    }
    const template = nearest('trackingTemplate')?.replace(/%3D/gi, '=') ?? '';
    const kept = known?.split('&') ?? [...old.values()].filter((tag) => !template.includes(tag));
    const others = kept.filter((tag) => !changed.some(([name]) => tag.split('=')[0] === name));
    const suffix = [...others, ...changed.map(([, tag]) => tag)].join('&');
    return { live, suffix, inherits: !own?.finalUrlSuffix && !group?.finalUrlSuffix };
  });
}
