import { describeEntity, type LiveEntity } from '../../../../domain/campaigns/entity.js';
import { MEDIA_OF_FORMAT } from '../../../../domain/campaigns/google-ads/media.js';
import {
  GOOGLE_VARIABLES,
  type GoogleVariable,
  type Subject,
} from '../../../../domain/campaigns/google-ads/split-test.js';
import { present } from '../../../../domain/collections.js';
import { Refusal } from '../../../../domain/refusal.js';
import type { AccountClient } from '../../../../providers/platform.js';
import { atomicOf } from '../../find-parts.js';

const LEVELS = ['ad', 'ad_group', 'campaign'] as const;
const NOUNS = { ad: 'an ad', ad_group: 'an ad group', campaign: 'a campaign' };

export interface VariantA {
  live: LiveEntity;
  part: Subject;
  campaign: Subject;
}

function whyUnfit(variable: GoogleVariable, { live, part, campaign }: VariantA): string | false {
  const { channel, portfolioId } = campaign.values;
  const isSearchAd = part.values.format === 'responsive_search';
  if ((live.adGroupNames?.length ?? 0) > 1) return 'it sits in several ad groups. Test an ad that sits in one';
  if (variable === 'search_ad_text')
    return !isSearchAd && 'it is no responsive search ad. Use ad_text or google_creative';
  if (part.kind === 'ad')
    return isSearchAd
      ? 'it is a search ad. Use search_ad_text'
      : !MEDIA_OF_FORMAT[part.values.format ?? ''] && 'only responsive display and Demand Gen ads can be copied';
  if (variable === 'placements') return channel !== 'search' && 'only a Search campaign has networks to choose';
  return Boolean(portfolioId) && 'it bids by a portfolio strategy, which other campaigns share';
}

/** Refuses what this variable cannot be tested on. */
export async function readVariantA(client: AccountClient, id: string, variable: GoogleVariable): Promise<VariantA> {
  const found = (await client.readMany?.(LEVELS.map((type) => ({ type, id })))) ?? [];
  const live = found.find((one) => one && one.type in GOOGLE_VARIABLES[variable]) ?? found.find((one) => one !== null);
  if (!live || live.fields.status === 'deleted')
    throw new Refusal(
      'entity_not_found',
      `entityId: the account has no campaign, ad group or ad ${id}. Use an id from campaigns_structure.`,
    );
  if (live.fields.channel === 'performance_max')
    throw new Refusal(
      'not_supported',
      'entityId: Performance Max cannot be split here. Use Experiments in Google Ads.',
    );
  const levels = LEVELS.filter((level) => level in GOOGLE_VARIABLES[variable]);
  const kind = levels.find((level) => level === live.type);
  if (!kind) {
    const remedy = levels.includes('ad') ? 'Give one of its ads.' : `Give its campaign, ${live.fields.campaignId}.`;
    const wanted = levels.map((level) => NOUNS[level]).join(' or ');
    throw new Refusal(
      'wrong_level',
      `entityId: a test of ${variable} starts from ${wanted}, and this is the ${describeEntity(live)}. ${remedy}`,
    );
  }
  const read = async (kind: Subject['kind'], id: string) => ({
    ...present((await atomicOf(client).list(kind, 'id', [id]))[0], kind),
    kind,
  });
  const [part, campaign] = await Promise.all([read(kind, id), read('campaign', live.fields.campaignId ?? id)]);
  const why = whyUnfit(variable, { live, part, campaign });
  if (why)
    throw new Refusal(
      'not_supported',
      `entityId: ${variable} cannot be tested on the ${describeEntity(live)}: ${why}.`,
    );
  return { live, part, campaign };
}

/** Why Google's own experiment cannot run this test, if it cannot. */
export function whyNoExperiment({ campaign: { values } }: VariantA, variantCount: number): string | false {
  if (values.channel !== 'search' && values.channel !== 'display')
    return 'Google splits only Search and Display campaigns at random';
  if (values.sharedBudget || values.lifetimeBudget)
    return `Google runs no experiment on a campaign with a ${values.sharedBudget ? 'shared' : 'total'} budget`;
  return variantCount > 1 && "Google's experiments have only two sides, A and one variant";
}
