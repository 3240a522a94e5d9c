import { byCard } from '../../domain/campaigns/cards.js';
import type { Fields } from '../../domain/campaigns/fields.js';
import { unlessEmpty } from '../../domain/collections.js';
import { cardSlot, MAIN_SLOT, mediaEntry, RATIOS } from '../../domain/creatives/media.js';
import type { CreativeNode } from './nodes.js';

/** The label that ties an asset to the placements of its ratio. */
export const RATIO_LABELS: Record<string, string> = Object.fromEntries(
  RATIOS.map((ratio) => [ratio, `ratio_${ratio.replace(':', 'x')}`]),
);

function formatOf({ object_story_spec: story, asset_feed_spec: feed, video_id, image_hash }: CreativeNode): string {
  if (story?.link_data?.child_attachments) return 'carousel';
  if (story?.video_data || video_id) return 'video';
  if (story?.link_data || image_hash) return 'image';
  return feed ? 'flexible' : 'post';
}

/** A video's thumbnail is not one of the ad's media. */
function entryOf(slot: string, { image_hash, video_id }: { image_hash?: string; video_id?: string }): string[] {
  if (video_id) return [mediaEntry(slot, { kind: 'video', id: video_id })];
  return image_hash ? [mediaEntry(slot, { kind: 'image', id: image_hash })] : [];
}

/** An asset counts for a ratio only while a rule shows it somewhere. */
function mediaOf({ object_story_spec: story, asset_feed_spec: feed }: CreativeNode): string[] {
  const data = story?.link_data ?? story?.video_data;
  if (data?.child_attachments) return data.child_attachments.flatMap((card, index) => entryOf(cardSlot(index), card));
  const shown = feed?.asset_customization_rules?.map((rule) => (rule.image_label ?? rule.video_label)?.name) ?? [];
  const assets = [
    ...(feed?.images ?? []).map(({ hash, adlabels }) => ({ image_hash: hash, adlabels })),
    ...(feed?.videos ?? []),
  ];
  return [
    ...entryOf(MAIN_SLOT, data ?? {}),
    ...assets.flatMap((asset, index) => {
      const labels = asset.adlabels?.map(({ name }) => name).filter((name) => shown.includes(name));
      return entryOf(RATIOS.find((ratio) => labels?.includes(RATIO_LABELS[ratio])) ?? `asset ${index + 1}`, asset);
    }),
  ];
}

export function creativeFields(node: CreativeNode): Fields {
  const { object_story_spec: story, asset_feed_spec: feed } = node;
  const data = story?.link_data ?? story?.video_data ?? {};
  const features = Object.entries(node.degrees_of_freedom_spec?.creative_features_spec ?? {});
  const enrolled = (status: string) =>
    unlessEmpty(features.filter(([, { enroll_status }]) => enroll_status === status).map(([name]) => name));
  const several = (texts: { text?: string }[] = []) =>
    texts.length > 1 ? texts.map(({ text = '' }) => text) : undefined;
  const ofCards = (name: 'link' | 'name' | 'description') => byCard(data.child_attachments?.map((card) => card[name]));
  return {
    format: formatOf(node),
    pageId: story?.page_id,
    instagramId: story?.instagram_user_id ?? node.instagram_user_id,
    imageHash: data.image_hash ?? node.image_hash ?? feed?.images?.[0]?.hash,
    videoId: data.video_id ?? node.video_id ?? feed?.videos?.[0]?.video_id,
    media: unlessEmpty(mediaOf(node)),
    postId: story ? undefined : node.object_story_id,
    urlTags: node.url_tags,
    enhancements: enrolled('OPT_IN'),
    optOuts: enrolled('OPT_OUT'),
    headline: data.name ?? data.title ?? feed?.titles?.[0]?.text ?? node.title,
    primaryText: data.message ?? feed?.bodies?.[0]?.text ?? node.body,
    description: data.description ?? data.link_description ?? feed?.descriptions?.[0]?.text,
    headlines: several(feed?.titles),
    primaryTexts: several(feed?.bodies),
    descriptions: several(feed?.descriptions),
    cardHeadlines: ofCards('name'),
    cardDescriptions: ofCards('description'),
    cardLinks: ofCards('link'),
    callToAction: (data.call_to_action?.type ?? feed?.call_to_action_types?.[0])?.toLowerCase(),
    finalUrl: data.link ?? data.call_to_action?.value?.link ?? feed?.link_urls?.[0]?.website_url ?? node.link_url,
    displayLink: data.caption ?? data.call_to_action?.value?.link_caption ?? feed?.link_urls?.[0]?.display_url,
  };
}

/** Left out of `creativeFields`, so that a copy made from those keeps its source's own choice of features. */
export const enhancementSwitchOf = ({ enhancements, optOuts }: Fields): Fields => ({
  // Meta still shows the old bundle in reads, though it can no longer be set.
  automaticEnhancements: enhancements?.some((name) => name !== 'standard_enhancements') ? 'on' : optOuts && 'off',
});
