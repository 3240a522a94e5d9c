import { createHash } from 'node:crypto';
import { latest } from '../account.js';
import { constantNamed } from '../constants.js';
import { at, failure, outOfContext } from '../errors.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, idsIn, snake, valueAt } from '../vocabulary/schema.js';
import { checkText } from './content.js';
import { type Edit, overLimit, type Rule, required } from './rules.js';
import type { Transaction } from './transaction.js';

type Check = (content: Data, view: Transaction) => unknown;

const constant =
  (key: string, collection: string): Check =>
  (content) => {
    if (!String(content[key]).startsWith(collection) || !constantNamed(content[key]))
      throw failure('criterionError.INVALID_CRITERION_ID', 'The criterion id is invalid.', snake(key));
  };

const resource =
  (type: ResourceType, key = camel(type)): Check =>
  (content, view) =>
    view.named(type, content[key], snake(key));

const keyword: Check = ({ text, matchType }) => {
  const refuse = (code: string, message: string) => failure(`criterionError.${code}`, message, 'text');
  const written = String(text ?? '').trim();
  if (!written) throw required('text');
  if (!matchType) throw required('match_type');
  if ([...written].length > 80) throw refuse('KEYWORD_TEXT_TOO_LONG', 'Keyword text should be less than 80 chars.');
  if (written.split(/\s+/).length > 10) throw refuse('KEYWORD_HAS_TOO_MANY_WORDS', 'Keyword text has too many words.');
  if (/[!@%^*()={};~`<>?\\|,]/.test(written))
    throw refuse('KEYWORD_HAS_INVALID_CHARS', 'Keyword text has invalid characters or symbols.');
  if (matchType === 'BROAD' && /(^|\s)\+/.test(written))
    throw refuse('BROAD_MATCH_MODIFIER_KEYWORD_NOT_ALLOWED', 'Broad match modifier keywords can no longer be created.');
};

const anything: Check = () => {};

/** By the key of a criterion's content. */
const CONTENTS: Record<string, Check> = {
  keyword,
  location: constant('geoTargetConstant', 'geo'),
  language: constant('languageConstant', 'language'),
  userList: resource('user_list'),
  userInterest: resource('user_interest', 'userInterestCategory'),
  customAudience: resource('custom_audience'),
  audience: resource('audience'),
  ageRange: anything,
  gender: anything,
  device: anything,
  placement: anything,
  topic: anything,
  proximity: anything,
  adSchedule: anything,
};

const keyOf = (criterion: Data) => Object.keys(CONTENTS).find((key) => criterion[key]);

function identityOf(criterion: Data): string {
  const key = keyOf(criterion) ?? '';
  return `${key} ${JSON.stringify(Object.entries(criterion[key] ?? {}).sort())}`.toLowerCase();
}

/** Eleven digits that follow from the content alone. */
const idFrom = (identity: string) =>
  String(1e10 + (createHash('md5').update(identity).digest().readUIntBE(0, 6) % 9e10));

function checkLevel(type: ResourceType, key: string, criterion: Data, campaign: Data): void {
  const isOnGroups = valueAt(campaign, ['demandGenCampaignSettings', 'upgradedTargeting']) === true;
  if ((key === 'location' || key === 'language') && isOnGroups !== (type === 'ad_group_criterion'))
    throw outOfContext(key);
  if (key === 'language' && criterion.negative)
    throw failure('criterionError.CANNOT_EXCLUDE_CRITERIA_TYPE', 'This type of criterion cannot be excluded.', key);
  if (key !== 'keyword') return;
  if (campaign.advertisingChannelType === 'DEMAND_GEN' && !criterion.negative) throw outOfContext(key);
  if (type === 'campaign_criterion' && !criterion.negative)
    throw failure('criterionError.CANNOT_TARGET_CRITERION', 'A campaign takes negative keywords only.', key);
}

export const newCriterion =
  (type: ResourceType): Rule =>
  ({ view, after }) => {
    const key = keyOf(after);
    if (!key) throw failure('criterionError.CONCRETE_TYPE_REQUIRED', 'A concrete type of criterion is required.');
    at([snake(key)], () => CONTENTS[key]?.(after[key] as Data, view));
    const { campaign, shared_set: set } = view.lineage(type, after);
    if (campaign) checkLevel(type, key, after, campaign);
    if (set && !String(set.type).endsWith('NEGATIVE_KEYWORDS'))
      throw failure(
        'sharedCriterionError.CRITERION_TYPE_NOT_ALLOWED_FOR_SHARED_SET_TYPE',
        'The criterion does not go in this set.',
        key,
      );
    after.type = snake(key).toUpperCase();
    if (key !== 'keyword' || set) return;
    after.displayName = valueAt(after, ['keyword', 'text']);
    if (type === 'ad_group_criterion' && !after.negative)
      Object.assign(after, { approvalStatus: 'APPROVED', systemServingStatus: 'ELIGIBLE' });
  };

/** A criterion's id follows from its content, so adding one again gives the same resource, even after its removal. */
export const criterionId =
  (type: ResourceType, parent: string) =>
  ({ view, after }: Edit): string => {
    const known = view.once(
      `${type} ${after[parent]}`,
      () =>
        new Map(view.account.list(type, String(after[parent])).map((one) => [identityOf(latest(one) ?? {}), one.name])),
    );
    const name = known.get(identityOf(after));
    const same = view.get(name);
    if (same && same.status !== 'REMOVED' && same.negative !== after.negative && type !== 'shared_criterion')
      throw failure(
        `${camel(type) as 'campaignCriterion'}Error.CANNOT_TARGET_AND_EXCLUDE`,
        'Cannot target and exclude the same criterion.',
      );
    const named = valueAt(after, ['location', 'geoTargetConstant']) ?? valueAt(after, ['language', 'languageConstant']);
    return name?.replace(/.*~/, '') ?? (named ? idsIn(named) : idFrom(identityOf(after)));
  };

const MOST_THEMES = 50;

export const newSignal: Rule = ({ view, after }) => {
  const peers = view.list('asset_group_signal', view.get(after.assetGroup));
  if (after.audience) {
    view.named('audience', valueAt(after, ['audience', 'audience']), 'audience', 'audience');
    if (peers.some(({ audience }) => audience))
      throw failure(
        'criterionError.ONE_AUDIENCE_ALLOWED_PER_ASSET_GROUP',
        'An asset group takes one audience.',
        'audience',
      );
    return;
  }
  const text = valueAt(after, ['searchTheme', 'text']);
  checkText(text, 80, 'search_theme', 'text');
  if (String(text).trim().split(/\s+/).length > 10)
    throw failure(
      'assetGroupSignalError.TOO_MANY_WORDS',
      'The search theme has too many words.',
      'search_theme',
      'text',
    );
  if (peers.some((peer) => valueAt(peer, ['searchTheme', 'text']) === text))
    throw failure('mutateError.RESOURCE_ALREADY_EXISTS', 'The resource already exists.', 'search_theme', 'text');
  if (peers.filter(({ searchTheme }) => searchTheme).length >= MOST_THEMES)
    throw overLimit('search themes', MOST_THEMES);
};

const MOST_IN_SET = 5000;

export function checkSharedSet(view: Transaction, name: unknown): void {
  if (view.list('shared_criterion', view.get(name)).length > MOST_IN_SET)
    throw overLimit('keywords per list', MOST_IN_SET);
}
