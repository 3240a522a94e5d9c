import { getDomain } from 'tldts';
import { type CreativeEdit, notCopyable, type Revised } from '../../domain/campaigns/source.js';
import { plural } from '../../domain/text.js';
import type { MetaAccount } from './read-entity.js';
import { BUNDLE, type Editable, editable, partsOf, shownOf, storyOf } from './source-creative.js';
import { lostWithAsset, withAsset } from './swap-asset.js';
import { readVideo } from './uploads.js';

const TEXTS = {
  primaryText: { noun: 'primary text', feed: 'bodies', link: 'message', video: 'message' },
  headline: { noun: 'headline', feed: 'titles', link: 'name', video: 'title' },
  description: { noun: 'description', feed: 'descriptions', link: 'description', video: 'link_description' },
} as const;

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
  for (const holder of partsOf(params))
    holder.call_to_action = { value: { link: holder.link ?? link }, ...holder.call_to_action, type };
}

/** Replaces the destination wherever it is written. A card or a button that leads elsewhere keeps its own. */
function setLink(params: Editable, from: string | null | undefined, to: string, notes: string[]) {
  if (!from) throw notCopyable('it has no link to replace');
  const places = [
    ...partsOf(params).flatMap((part) => [
      { holder: part, link: 'link', shown: 'caption' },
      { holder: part.call_to_action?.value, link: 'link', shown: 'link_caption' },
    ]),
    ...(params.asset_feed_spec?.link_urls ?? []).map((holder) => ({
      holder,
      link: 'website_url',
      shown: 'display_url',
    })),
  ];
  const [others, dropped] = [new Set<unknown>(), new Set<unknown>()];
  for (const { holder, link, shown } of places) {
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
    const video = asset.kind === 'video' ? await readVideo(account, asset.id) : null;
    const before = params;
    params = withAsset(before, asset, video?.thumbnailUrl ?? null);
    const lost = lostWithAsset(before).map((name) => `Removed: ${name}, which belonged to the old asset.`);
    notes.push(...lost, ...carryOptOut(before, params));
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
