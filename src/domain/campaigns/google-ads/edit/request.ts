import { z } from 'zod';
import { entityId } from '../../../inputs.js';
import { visibleText } from '../../../text.js';
import { sitelink, snippet, webAddress, words } from '../inputs.js';

const clearable = z
  .string()
  .overwrite(visibleText)
  .trim()
  .refine((text) => text.length <= 2048, 'give at most 2048 characters');
const texts = z
  .array(words)
  .refine((items) => items.length <= 5000, 'give at most 5000')
  .optional();

const NAMED_LISTS = {
  headlines: texts,
  longHeadlines: texts,
  descriptions: texts,
  keywords: texts,
  negativeKeywords: texts,
  negativeLists: texts,
  locations: texts,
  excludedLocations: texts,
  languages: texts,
  callouts: texts,
  searchThemes: texts,
  audiences: texts,
};

export const editRequest = z.strictObject({
  campaignId: entityId.optional(),
  adGroupId: entityId.optional(),
  assetGroupId: entityId.optional(),
  adId: entityId.optional(),
  negativeList: words.optional().describe("A shared list's name. Made if new"),
  set: z
    .strictObject({
      name: words,
      startDate: z.string().describe('YYYY-MM-DD'),
      endDate: z.string().describe('YYYY-MM-DD, or none'),
      targetCpa: z.number().min(0).max(1e12),
      targetRoas: z.number().min(0).max(1000).describe('3.5 is 350%'),
      finalUrl: webAddress,
      path1: clearable,
      path2: clearable,
      businessName: words,
      pins: z.record(z.string(), z.int().min(0).max(3)).describe('Text: position. 0 unpins'),
      finalUrlSuffix: clearable,
      trackingTemplate: clearable,
      searchPartners: z.boolean(),
      displayNetwork: z.boolean(),
    })
    .partial()
    .optional()
    .describe('0 or an empty text clears a value'),
  add: z
    .strictObject({
      ...NAMED_LISTS,
      sitelinks: z.array(sitelink).optional(),
      snippets: z.array(snippet).optional(),
    })
    .optional()
    .describe(
      'Keywords: [exact], "phrase" or broad. Locations: US, or a place id. Languages: en. Audiences: ids. Lists: names',
    ),
  // Listed as a record, since naming every list again would add a fifth to the tool's size.
  remove: z
    .record(z.string(), z.array(z.string()).optional())
    .pipe(z.strictObject({ ...NAMED_LISTS, sitelinks: texts, snippets: texts }))
    .optional()
    .describe('The lists of add. Sitelinks by text, snippets by header'),
  pauseKeywords: texts,
  resumeKeywords: texts,
});

/** What to change in one campaign, ad group, asset group, ad or shared list. */
export type EditRequest = z.infer<typeof editRequest>;
export type Settings = NonNullable<EditRequest['set']>;
export type ListName = keyof NonNullable<EditRequest['remove']>;

export const SUBJECT_KINDS = {
  campaignId: 'campaign',
  adGroupId: 'ad_group',
  assetGroupId: 'asset_group',
  adId: 'ad',
  negativeList: 'negative_list',
} as const;
export type SubjectField = keyof typeof SUBJECT_KINDS;
export type SubjectKind = (typeof SUBJECT_KINDS)[SubjectField];

export const subjectFieldsOf = (request: EditRequest): SubjectField[] =>
  (Object.keys(SUBJECT_KINDS) as SubjectField[]).filter((field) => request[field] !== undefined);

export const listsIn = ({ add, remove, pauseKeywords, resumeKeywords }: EditRequest): ListName[] => [
  ...new Set([
    ...[add, remove].flatMap((lists) =>
      Object.entries(lists ?? {}).flatMap(([name, items]) => (items?.length ? (name as ListName) : [])),
    ),
    ...(pauseKeywords?.length || resumeKeywords?.length ? (['keywords'] as const) : []),
  ]),
];

/** What to say of a change that is asked of the wrong kind of thing. */
export function onlyOn(kinds: SubjectKind[]): string {
  const fields = Object.entries(SUBJECT_KINDS).flatMap(([field, kind]) => (kinds.includes(kind) ? field : []));
  return `This goes in an item with ${fields.join(' or ')}.`;
}
