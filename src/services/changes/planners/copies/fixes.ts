import type { CampaignSpec } from '../../../../domain/campaigns/description.js';
import {
  describeValue,
  differences,
  FIELD_LABELS,
  type Fields,
  namesIn,
  pickFields,
} from '../../../../domain/campaigns/fields.js';
import type { CreativeEdit, Source, SourceCampaign } from '../../../../domain/campaigns/source.js';
import type { Plan } from '../../../../domain/changes/plan.js';
import { groupBy, indexBy, present, unique } from '../../../../domain/collections.js';
import { Refusal } from '../../../../domain/refusal.js';
import type { Fixes } from '../../../../domain/reporting/findings/fixes.js';
import { type AccountFinding, ruleOf } from '../../../../domain/reporting/findings/presenting.js';
import type { FixKind } from '../../../../domain/reporting/findings/rule.js';
import { tagsIn } from '../../../../domain/reporting/findings/url-tags.js';
import { plural } from '../../../../domain/text.js';
import { listEntities } from '../../../../store/campaigns/entities.js';
import type { Reach } from '../../../access/accounts.js';
import type { Deps } from '../../../deps.js';
import { findFinding } from '../../../reporting/reviews.js';
import { planGoogleFixes } from '../google-edit/fixes.js';
import { blaming, Copier } from './copier.js';

const OTHER_TOOLS: Partial<Record<FixKind, string>> = {
  pause: 'campaigns_pause',
  raise_budget: 'campaigns_change_budget',
};

/** On Meta, paused copies of the findings' campaigns, which differ from them by the fixes alone. On Google Ads, an edit. */
export async function planFixes(deps: Deps, reach: Reach, findingIds: string[]): Promise<Plan> {
  const found: AccountFinding[] = [];
  for (const id of unique(findingIds))
    found.push(await blaming(`findingIds[${findingIds.indexOf(id)}]`, fixable(deps, reach, id)));
  const [accountId, other] = unique(found.map(({ account }) => account.id));
  if (other)
    throw new Refusal('several_accounts', 'findingIds: these are of several accounts. Make one call for each account.');
  const account = reach.require(present(accountId, 'account of a finding'));
  if (account.platform === 'google_ads') {
    const notes = found.flatMap(({ finding: { rule, entities, entityCount } }) =>
      entityCount > entities.length
        ? `${rule} fires on ${entityCount - entities.length} more than its finding lists. They show in the next review.`
        : [],
    );
    const fixes = await fixesOf(deps, account.id, found, (_, { name }, sentence) =>
      notes.push(`"${name}": ${sentence}`),
    );
    return planGoogleFixes(deps, account, fixes, found.length, notes);
  }
  const copier = await Copier.open(deps, account);

  const campaigns: CampaignSpec[] = [];
  for (const [campaignId, findings] of groupBy(found, ({ finding }) => finding.campaignId)) {
    const [source, fixes] = await Promise.all([
      copier.readCampaign(campaignId),
      fixesOf(deps, account.id, findings, (...told) => copier.tell(...told)),
    ]);
    campaigns.push(await fixedCopy(copier, source, fixes));
  }
  const title = `Fix ${plural(found.length, 'finding')} in ${campaigns.length === 1 ? 'a paused copy' : 'paused copies'} of ${plural(campaigns.length, 'campaign')}`;
  const { plan } = await copier.plan(campaigns, title);
  const untouched =
    'The running campaigns stay as they are. Pause each one when you switch its copy on, or both will spend.';
  return { ...plan, notes: [untouched, ...plan.notes] };
}

async function fixable(deps: Deps, reach: Reach, id: string): Promise<AccountFinding> {
  const found = await findFinding(deps, reach.accounts, id);
  const { fix, advice } = ruleOf(found.finding);
  const tool = fix && OTHER_TOOLS[fix];
  if (tool)
    throw new Refusal('fix_not_applicable', `its fix is a change to the live campaign. Propose it with ${tool}.`);
  if (!fix || found.finding.entities.every(({ isManual }) => isManual))
    throw new Refusal(
      'fix_not_applicable',
      `it has no fix that can be applied without a person's judgement. ${advice.en}`,
    );
  return found;
}

async function fixesOf(
  deps: Deps,
  accountId: string,
  findings: AccountFinding[],
  tell: Copier['tell'],
): Promise<Fixes> {
  const hits = findings.flatMap(({ finding }) => finding.entities.map((hit) => ({ ...hit, rule: finding.rule })));
  const mirrored = await listEntities(deps.db, { accountIds: [accountId], ids: hits.map(({ id }) => id) });
  const entities = indexBy(mirrored, ({ id }) => id);
  const fixes: Fixes = new Map();
  for (const { type, id, name, rule, set = {}, isManual } of hits) {
    if (isManual) {
      tell(type, { name }, `Not fixed: ${rule}, which takes a person's judgement here.`);
      continue;
    }
    const earlier = fixes.get(id)?.set ?? {};
    const { fields } = present(entities.get(id), 'entity of a finding');
    const merged = { ...earlier, ...set };
    if (earlier.urlTags && set.urlTags) merged.urlTags = bothRetaggings(fields.urlTags, earlier.urlTags, set.urlTags);
    fixes.set(id, { type, name, seen: pickFields(fields, namesIn(merged)), set: merged });
  }
  return fixes;
}

/** Each fix holds all of an ad's tags, so only what the second one changes is laid over the first. */
function bothRetaggings(original: string | null | undefined, first: string, second: string): string {
  const before = tagsIn(original);
  const changed = [...tagsIn(second)].filter(([name, tag]) => before.get(name) !== tag);
  return [...new Map([...tagsIn(first), ...changed]).values()].join('&');
}

async function fixedCopy(copier: Copier, source: SourceCampaign, fixes: Fixes): Promise<CampaignSpec> {
  const unused = new Set(fixes.keys());
  const stale = (what: string) =>
    new Refusal(
      'stale_finding',
      `${what} has changed on Meta since the last sync. Run meta_sync, then findings_review again.`,
      true,
    );

  function fixFor(type: 'ad' | 'ad_group', entity: Source, live: Fields) {
    const fix = fixes.get(entity.id);
    if (!fix) return undefined;
    // The bundle is still on the source, though no copy takes it.
    const seen = { ...fix.seen, ...(fix.seen.enhancements && { enhancements: undefined }) };
    if (differences(seen, live).length > 0) throw stale(`"${entity.name}"`);
    unused.delete(entity.id);
    for (const name of namesIn(fix.set)) {
      const [before, after] = [fix.seen, fix.set].map((fields) =>
        describeValue(name, fields[name], copier.account.currency),
      );
      copier.tell(type, entity, `${FIELD_LABELS[name]} before: ${before}. After: ${after}.`);
    }
    return fix;
  }

  const campaign = await copier.campaign(
    source,
    ' - Fixed',
    async (ad) => {
      const fix = fixFor('ad', ad, ad.creative.set);
      const edit: CreativeEdit | undefined = fix && {
        urlTags: fix.set.urlTags,
        finalUrl: fix.set.finalUrl,
        optOuts: fix.seen.enhancements?.filter((name) => !fix.set.enhancements?.includes(name)),
      };
      return [await blaming(`"${ad.name}"`, copier.ad(ad, ad.name, edit))];
    },
    (adGroup) => {
      const { placements, pixelId } = fixFor('ad_group', adGroup, adGroup.set)?.set ?? {};
      return {
        ...(pixelId && { pixelId }),
        ...((placements === 'automatic' || placements === 'feeds') && { placements }),
      };
    },
  );
  if (unused.size > 0) throw stale(`"${source.name}"`);
  return campaign;
}
