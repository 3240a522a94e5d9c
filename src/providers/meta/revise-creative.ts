import { getDomain } from 'tldts';
import { z } from 'zod';
import type { CreativeEdit, Revised, SourceAd } from '../../domain/campaigns/source.js';
import { omit, pick } from '../../domain/collections.js';
import { plural, words } from '../../domain/text.js';
import { thumbnailOf } from './ad-copy.js';
import {
  BUNDLE,
  COPIED_CREATIVE_FIELDS,
  copyCreative,
  copyEnhancements,
  notCopyable,
  shownOf,
  sourceCreative,
} from './creative-copy.js';
import type { Params } from './graph.js';
import type { MetaAccount } from './read-entity.js';

/** How a creative names an Instagram post, in place of a story of its own. */
const OF_A_POST = words('source_instagram_media_id object_id call_to_action');

export const WHOLE_CREATIVE_FIELDS = [COPIED_CREATIVE_FIELDS, 'object_story_id', ...OF_A_POST].join();

const button = z.looseObject({ value: z.looseObject({}).optional() });
const card = z.looseObject({ call_to_action: button.optional() });
const data = card.extend({ child_attachments: z.array(card).optional() });
const entries = z.array(z.looseObject({}));
/** Parsing gives a deep copy of all that an edit touches. */
const editable = z
  .looseObject({
    object_story_spec: z.looseObject({ link_data: data, video_data: data }).partial(),
    asset_feed_spec: z
      .looseObject({ bodies: entries, titles: entries, descriptions: entries, link_urls: entries })
      .partial(),
    degrees_of_freedom_spec: sourceCreative.shape.degrees_of_freedom_spec,
  })
  .partial();
type Editable = z.infer<typeof editable>;

const TEXTS = {
  primaryText: { noun: 'primary text', feed: 'bodies', link: 'message', video: 'message' },
  headline: { noun: 'headline', feed: 'titles', link: 'name', video: 'title' },
  description: { noun: 'description', feed: 'descriptions', link: 'description', video: 'link_description' },
} as const;

const storyOf = ({ object_story_spec: spec }: Editable) => spec?.link_data ?? spec?.video_data;

/** A creative as the parameters that would make it again. */
export function wholeCreative(node: unknown): Pick<SourceAd, 'creative' | 'obstacle'> {
  const source = sourceCreative.parse(node);
  const isVideo = Boolean(source.object_story_spec?.video_data);
  const enhancements = copyEnhancements(source, isVideo ? 'video' : 'image');
  const origin = ['object_story_spec', 'source_instagram_media_id', 'object_story_id'].find((name) => source[name]);
  const params = editable.parse({
    ...omit(source, ['id', 'object_story_id', ...OF_A_POST]),
    ...pick(source, origin === 'source_instagram_media_id' ? OF_A_POST : [origin ?? '']),
    degrees_of_freedom_spec: enhancements.spec,
  });
  const story = storyOf(params);
  // A read gives an image by hash and by address, and a write takes only one of the two.
  for (const pictured of [story, ...(story?.child_attachments ?? [])]) {
    if (pictured?.image_hash) Object.assign(pictured, { image_url: undefined, picture: undefined });
  }
  if (params.object_story_spec) {
    params.object_story_spec = { ...pick(params, ['instagram_user_id']), ...params.object_story_spec };
    params.instagram_user_id = undefined;
  }
  const isReusable = enhancements.differences.length === 0;
  return {
    creative: {
      id: String(source.id),
      isReusable,
      set: shownOf(params),
      carried: params,
      notes: enhancements.differences,
    },
    obstacle: origin || isReusable ? undefined : 'its creative is of a kind that Meta no longer makes',
  };
}

function setText(params: Editable, field: keyof typeof TEXTS, text: string, notes: string[]) {
  const names = TEXTS[field];
  const story = storyOf(params);
  const feed = params.asset_feed_spec;
  if (story?.child_attachments && field !== 'primaryText')
    throw notCopyable(`it is a carousel, with a ${names.noun} on each card`);
  const [first, ...others] = feed?.[names.feed] ?? [];
  if (feed && (first || !story)) feed[names.feed] = [{ ...first, text }, ...others];
  if (others.length > 0) notes.push(`Only its first ${names.noun} is replaced. It keeps ${others.length} more.`);
  const key = params.object_story_spec?.video_data ? names.video : names.link;
  if (story && (!first || story[key] !== undefined)) story[key] = text;
}

function setButton(params: Editable, type: string, link: unknown) {
  const story = storyOf(params);
  const feed = params.asset_feed_spec;
  if (feed && (feed.call_to_action_types || !story)) feed.call_to_action_types = [type];
  for (const holder of story ? [story, ...(story.child_attachments ?? [])] : [])
    holder.call_to_action = { value: { link: holder.link ?? link }, ...holder.call_to_action, type };
}

/** Replaces the destination wherever it is written. A card or a button that leads elsewhere keeps its own. */
function setLink(params: Editable, from: string | null | undefined, to: string, notes: string[]) {
  if (!from) throw notCopyable('it has no link to replace');
  const story = storyOf(params);
  const cards = story ? [story, ...(story.child_attachments ?? [])] : [];
  const places: [holder: Params | undefined, link: string, shown: string][] = [
    ...cards.map((holder): [Params, string, string] => [holder, 'link', 'caption']),
    ...cards.map((holder): [Params | undefined, string, string] => [
      holder.call_to_action?.value,
      'link',
      'link_caption',
    ]),
    ...(params.asset_feed_spec?.link_urls ?? []).map((url): [Params, string, string] => [
      url,
      'website_url',
      'display_url',
    ]),
  ];
  const [others, dropped] = [new Set<unknown>(), new Set<unknown>()];
  for (const [holder, link, shown] of places) {
    if (!holder?.[link]) continue;
    if (holder[link] !== from) {
      others.add(holder[link]);
      continue;
    }
    holder[link] = to;
    if (!holder[shown] || getDomain(from) === getDomain(to)) continue;
    dropped.add(holder[shown]);
    holder[shown] = undefined;
  }
  if (others.size > 0) notes.push(`It keeps ${plural(others.size, 'other link')}: ${[...others].join(', ')}.`);
  if (dropped.size > 0) notes.push(`Removed: the display link ${[...dropped].join(', ')}, which named the old site.`);
}

const bundleOf = (params: Editable) => BUNDLE[params.object_story_spec?.video_data ? 'video' : 'image'];

/** Leaving a feature out would not do, since Meta's default for it may be on. */
function optOut(params: Editable, names: string[]) {
  const features = { ...params.degrees_of_freedom_spec?.creative_features_spec };
  for (const name of names.flatMap((one) => (one === 'standard_enhancements' ? bundleOf(params) : one)))
    features[name] = { ...features[name], enroll_status: 'OPT_OUT' };
  params.degrees_of_freedom_spec = { ...params.degrees_of_freedom_spec, creative_features_spec: features };
}

/** Images and videos have different standard enhancements. An ad that refused one kind's refuses the other's. */
function carryOptOut(before: Editable, after: Editable): string[] {
  const features = before.degrees_of_freedom_spec?.creative_features_spec ?? {};
  const isRefused = bundleOf(before).every((name) => features[name]?.enroll_status === 'OPT_OUT');
  const unset = bundleOf(after).filter((name) => !features[name]);
  if (!isRefused || unset.length === 0) return [];
  optOut(after, unset);
  return [`It opts out of the standard enhancements, so with its new asset it also opts out of ${unset.join(', ')}.`];
}

export async function reviseCreative(account: MetaAccount, source: Revised, edit: CreativeEdit): Promise<Revised> {
  const { asset, finalUrl, callToAction, urlTags, optOuts } = edit;
  const notes = [...source.notes];
  let params = editable.parse(source.carried);
  if (asset) {
    const thumbnailUrl = asset.kind === 'video' ? await thumbnailOf(account, asset) : null;
    const swapped = copyCreative(sourceCreative.parse(JSON.parse(JSON.stringify(params))), asset, thumbnailUrl);
    const before = params;
    params = editable.parse(swapped.params);
    notes.push(...swapped.differences, ...carryOptOut(before, params));
  }
  const texts = (['primaryText', 'headline', 'description'] as const).filter((field) => edit[field]);
  if (!params.object_story_spec && (texts.length > 0 || finalUrl || callToAction))
    throw notCopyable('it promotes an existing post, whose text and link cannot be changed');
  if (!params.object_story_spec && !params.object_story_id && !params.source_instagram_media_id)
    throw notCopyable('its creative is of a kind that Meta no longer makes');
  for (const field of texts) setText(params, field, String(edit[field]), notes);
  if (finalUrl) setLink(params, source.set.finalUrl, finalUrl, notes);
  if (callToAction) setButton(params, callToAction.toUpperCase(), finalUrl ?? source.set.finalUrl);
  if (urlTags) params.url_tags = urlTags;
  if (optOuts) optOut(params, optOuts);
  return { set: shownOf(params), carried: params, notes };
}
