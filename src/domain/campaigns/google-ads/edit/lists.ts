import { sitelinkValues, snippetValues } from '../inputs.js';
import { MOST_SEARCH_THEMES, ROLE_COUNTS } from '../limits.js';
import { type PartKind, parseKeyword, type Values, writtenKeyword } from '../parts.js';
import type { EditRequest, ListName, SubjectKind } from './request.js';
import type { Edit, Subject } from './subject.js';

type Item<Name extends ListName> = NonNullable<NonNullable<EditRequest['add']>[Name]>[number];

/** A list whose items are parts of their own on Google, which are made and removed but never rewritten. */
export interface ListRule<Given = string> {
  /** The kind of its items, under each kind of thing that has such a list. */
  on: Partial<Record<SubjectKind, PartKind>>;
  /** Why this one has none after all. */
  objection?(subject: Subject): string | false;
  holds(values: Values): boolean;
  /** The values of a new item, or why there can be none, or nothing when that has been noted. */
  make(item: Given, edit: Edit, path: string): Values | string | undefined;
  /** The text by which `remove` names an item. */
  label(values: Values): string;
  /** That of the item which a text stands for, where the two can differ. */
  labelFor?(text: string, edit: Edit, path: string): string | undefined;
  /** How many it must have, where only the whole list shows that. */
  count?: [least: number, most: number];
}

const CRITERIA = { campaign: 'campaign_criterion', ad_group: 'ad_group_criterion' } as const;
const EXTENSIONS = { campaign: 'campaign_asset', ad_group: 'ad_group_asset' } as const;

const byKeyword = { label: writtenKeyword, labelFor: (text: string) => writtenKeyword(parseKeyword(text)) };

const NO_SEARCHES = ['display', 'demand_gen', 'video'];
const withoutSearches = ({ campaign }: Subject) =>
  NO_SEARCHES.includes(campaign.channel ?? '') &&
  `A ${campaign.channel} campaign does not answer searches, so there are none to block.`;

function targetedElsewhere({ kind, campaign }: Subject) {
  if (campaign.targetsByGroup)
    return kind === 'campaign' && 'This campaign targets by ad group. Put it in an item with adGroupId.';
  return kind === 'ad_group' && 'Its campaign holds the targeting. Put it in an item with campaignId.';
}

const places = (negative: boolean): ListRule => ({
  on: CRITERIA,
  objection: targetedElsewhere,
  holds: (values) => Boolean(values.placeId) && Boolean(values.negative) === negative,
  make(code, edit, path) {
    const placeId = edit.placeId(code, path);
    return placeId && { placeId, negative };
  },
  label: ({ placeId }) => String(placeId),
  labelFor: (code, edit, path) => edit.placeId(code, path),
});

const linked = (role: string) => ({
  holds: (values: Values) => values.role === role,
  label: ({ text }: Values) => String(text),
});

const groupTexts = (role: string): ListRule => ({
  on: { asset_group: 'asset_group_asset' },
  ...linked(role),
  make: (text) => ({ role, text }),
  count: ROLE_COUNTS[role],
});

export const LISTS: { [Name in ListName]: ListRule<Item<Name>> } = {
  headlines: groupTexts('headline'),
  longHeadlines: groupTexts('long_headline'),
  descriptions: groupTexts('description'),
  keywords: {
    on: { ad_group: 'ad_group_criterion' },
    objection: ({ campaign }) => campaign.channel === 'demand_gen' && 'A Demand Gen ad group has no keywords.',
    holds: ({ keyword, negative }) => Boolean(keyword) && !negative,
    make: (text) => ({ ...parseKeyword(text), negative: false, status: 'active' }),
    ...byKeyword,
  },
  negativeKeywords: {
    on: { ...CRITERIA, negative_list: 'list_keyword' },
    objection: withoutSearches,
    holds: ({ keyword, negative, listId }) => Boolean(keyword && (negative || listId)),
    make: (text) => ({ ...parseKeyword(text), negative: true }),
    ...byKeyword,
  },
  negativeLists: {
    on: { campaign: 'campaign_list' },
    objection: withoutSearches,
    holds: () => true,
    make(name, { listIds }) {
      const listId = listIds.get(name);
      return listId
        ? { listId }
        : `The account has no list "${name}". An item with negativeList and add.negativeKeywords makes one.`;
    },
    label: ({ name }) => String(name),
  },
  locations: places(false),
  excludedLocations: places(true),
  languages: {
    on: CRITERIA,
    objection: targetedElsewhere,
    holds: ({ languageId }) => Boolean(languageId),
    make(code, edit, path) {
      const languageId = edit.languageId(code, path);
      return languageId && { languageId };
    },
    label: ({ languageId }) => String(languageId),
    labelFor: (code, edit, path) => edit.languageId(code, path),
  },
  sitelinks: {
    on: EXTENSIONS,
    ...linked('sitelink'),
    make: sitelinkValues,
    count: [0, 20],
  },
  callouts: { on: EXTENSIONS, ...linked('callout'), make: (text) => ({ role: 'callout', text }), count: [0, 20] },
  snippets: {
    on: EXTENSIONS,
    ...linked('structured_snippet'),
    make: snippetValues,
    count: [0, 20],
  },
  searchThemes: {
    on: { asset_group: 'signal' },
    holds: ({ searchTheme }) => Boolean(searchTheme),
    make: (searchTheme) => ({ searchTheme }),
    label: ({ searchTheme }) => String(searchTheme),
    count: [0, MOST_SEARCH_THEMES],
  },
  audiences: {
    on: { asset_group: 'signal' },
    holds: ({ audienceId }) => Boolean(audienceId),
    make: (audienceId) =>
      /^\d{1,18}$/.test(audienceId) ? { audienceId } : "Give an audience's id, from google_ads_library.",
    label: ({ audienceId }) => String(audienceId),
    count: [0, 1],
  },
};
