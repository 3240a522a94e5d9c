import { z } from 'zod';
import { type Fields, namesIn, pickFields } from '../../domain/campaigns/fields.js';
import type { SourceAd } from '../../domain/campaigns/source.js';
import { omit, pick, unique } from '../../domain/collections.js';
import type { AssetKind } from '../../domain/creatives/asset.js';
import { words } from '../../domain/text.js';
import { creativeFields } from './creative-fields.js';
import type { Params } from './graph.js';
import { creativeNode } from './nodes.js';

/** Settings that read back as they are written, and that do not depend on the asset. */
const KEPT = words(`
  url_tags asset_feed_spec contextual_multi_ads ad_disclaimer_spec applink_treatment authorization_category branded_content
  branded_content_sponsor_page_id facebook_branded_content instagram_branded_content creative_sourcing_spec destination_spec
  format_transformation_spec interactive_components_spec omnichannel_link_spec page_welcome_message portrait_customizations
  regional_regulation_disclaimer_spec use_page_actor_override template_url template_url_spec place_page_set_id
  dynamic_ad_voice enable_launch_instant_app`);

/** Settings that bring media of their own, so that no one asset could take their place. */
export const OWN_MEDIA = {
  product_set_id: 'it takes its images from a catalogue',
  destination_set_id: 'it takes its images from a catalogue',
  playable_asset_id: 'it is a playable ad',
  platform_customizations: 'it has another asset for Instagram',
  media_sourcing_spec: 'it has related media besides its main asset',
};

/** How a creative names an Instagram post, in place of a story of its own. */
const OF_A_POST = words('source_instagram_media_id object_id call_to_action');

export const WHOLE_CREATIVE_FIELDS = [
  'id,name,object_story_spec,object_story_id,instagram_user_id,degrees_of_freedom_spec,image_crops',
  ...KEPT,
  ...Object.keys(OWN_MEDIA),
  ...OF_A_POST,
].join();

/** The features that `standard_enhancements` stood for. */
export const BUNDLE: Record<AssetKind, string[]> = {
  image: words('image_templates image_touchups text_optimizations inline_comment'),
  video: words('video_auto_crop text_optimizations inline_comment'),
};

const card = z.looseObject({ call_to_action: z.looseObject({ value: z.looseObject({}).optional() }).optional() });
const story = card.extend({ child_attachments: z.array(card).optional() });
export type Story = z.infer<typeof story>;

const list = z.array(z.looseObject({}));
const features = z.record(z.string(), z.looseObject({ enroll_status: z.string().optional() }));

/** A creative's parameters. Parsing gives a deep copy of all that an edit touches. */
export const editable = z
  .looseObject({
    object_story_spec: z.looseObject({ link_data: story, video_data: story }).partial(),
    asset_feed_spec: z
      .looseObject({ bodies: list, titles: list, descriptions: list, link_urls: list, images: list, videos: list })
      .partial(),
    degrees_of_freedom_spec: z.looseObject({ creative_features_spec: features }).partial(),
  })
  .partial();
export type Editable = z.infer<typeof editable>;

export const storyOf = ({ object_story_spec: spec }: Editable): Story | undefined =>
  spec?.link_data ?? spec?.video_data;

/** The story, and each card of it. */
export function partsOf(params: Editable): Story[] {
  const story = storyOf(params);
  return story ? [story, ...(story.child_attachments ?? [])] : [];
}

/** What the approver sees, and what is read back, come from the very parameters that will be sent. */
export function shownOf(params: Params): Fields {
  const fields = creativeFields(creativeNode.parse({ ...params, id: '' }));
  return pickFields(fields, namesIn(fields));
}

/**
 * Meta still shows the bundle in reads, and refuses it in writes. An opt-out of it must not lapse with it, even if the
 * copy is given the other kind of asset.
 */
function withoutBundle(spec: Editable['degrees_of_freedom_spec']) {
  const { standard_enhancements: bundle, ...features } = spec?.creative_features_spec ?? {};
  if (!bundle) return { spec, notes: [] };
  const parts = unique(Object.values(BUNDLE).flat());
  const optOuts = bundle.enroll_status === 'OPT_OUT' ? parts.filter((name) => !features[name]) : [];
  for (const name of optOuts) features[name] = { enroll_status: 'OPT_OUT' };
  const instead =
    optOuts.length > 0 ? ` The source opts out of it, so the copy opts out of its parts: ${optOuts.join(', ')}.` : '';
  return {
    spec: Object.keys(features).length > 0 ? { ...spec, creative_features_spec: features } : undefined,
    notes: [`Removed: standard_enhancements, which Meta no longer accepts.${instead}`],
  };
}

/** A creative as the parameters that would make it again. */
export function wholeCreative(node: unknown): Pick<SourceAd, 'creative' | 'obstacle'> {
  const source = editable.parse(node);
  const { spec, notes } = withoutBundle(source.degrees_of_freedom_spec);
  const origin = ['object_story_spec', 'source_instagram_media_id', 'object_story_id'].find((name) => source[name]);
  const params: Editable = {
    ...omit(source, ['id', 'object_story_id', ...OF_A_POST]),
    ...pick(source, origin === 'source_instagram_media_id' ? OF_A_POST : [origin ?? '']),
    degrees_of_freedom_spec: spec,
  };
  // A read gives an image by hash and by address, and a write takes only one of the two.
  for (const part of partsOf(params))
    if (part.image_hash) Object.assign(part, { image_url: undefined, picture: undefined });
  if (params.object_story_spec) {
    params.object_story_spec = { ...pick(params, ['instagram_user_id']), ...params.object_story_spec };
    params.instagram_user_id = undefined;
  }
  const isReusable = notes.length === 0;
  return {
    creative: { id: String(source.id), isReusable, set: shownOf(params), carried: params, notes },
    obstacle: origin || isReusable ? undefined : 'its creative is of a kind that Meta no longer makes',
  };
}
