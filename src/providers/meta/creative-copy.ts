import { z } from 'zod';
import { type Fields, namesIn, pickFields } from '../../domain/campaigns/fields.js';
import { omit, pick } from '../../domain/collections.js';
import type { Asset, AssetKind } from '../../domain/creatives/asset.js';
import { Refusal } from '../../domain/refusal.js';
import { words } from '../../domain/text.js';
import { creativeFields } from './entities.js';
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
const OBSTACLES = {
  product_set_id: 'it takes its images from a catalogue',
  destination_set_id: 'it takes its images from a catalogue',
  playable_asset_id: 'it is a playable ad',
  platform_customizations: 'it has another asset for Instagram',
  media_sourcing_spec: 'it has related media besides its main asset',
};

/** Of a story, what describes the old asset and goes with it. */
const OF_THE_ASSET = words('image_hash image_url picture video_id image_crops caption_ids');

/** What an image story and a video story call the same thing. */
const SAME_THING: Record<AssetKind, string>[] = [
  { image: 'message', video: 'message' },
  { image: 'name', video: 'title' },
  { image: 'description', video: 'link_description' },
  { image: 'call_to_action', video: 'call_to_action' },
  { image: 'page_welcome_message', video: 'page_welcome_message' },
];

/** The features that `standard_enhancements` stood for. */
export const BUNDLE: Record<AssetKind, string[]> = {
  image: words('image_templates image_touchups text_optimizations inline_comment'),
  video: words('video_auto_crop text_optimizations inline_comment'),
};

export const COPIED_CREATIVE_FIELDS = [
  'id,name,object_story_spec,instagram_user_id,degrees_of_freedom_spec,image_crops',
  ...KEPT,
  ...Object.keys(OBSTACLES),
].join();

const story = z.looseObject({
  call_to_action: z.looseObject({ value: z.looseObject({}).optional() }).optional(),
});
type Story = z.infer<typeof story>;

export const sourceCreative = z
  .looseObject({
    object_story_spec: z.looseObject({ link_data: story, video_data: story }).partial(),
    asset_feed_spec: z.looseObject({ images: z.array(z.unknown()), videos: z.array(z.unknown()) }).partial(),
    degrees_of_freedom_spec: z
      .looseObject({
        creative_features_spec: z.record(z.string(), z.looseObject({ enroll_status: z.string().optional() })),
      })
      .partial(),
  })
  .partial();
type SourceCreative = z.infer<typeof sourceCreative>;

export const notCopyable = (why: string) =>
  new Refusal(
    'source_not_copyable',
    `That ad cannot be copied faithfully: ${why}. Choose another ad, or copy it in Ads Manager.`,
  );

/** What the approver sees, and what is read back, come from the very parameters that will be sent. */
export function shownOf(params: Params): Fields {
  const fields = creativeFields(creativeNode.parse({ ...params, id: '' }));
  return pickFields(fields, namesIn(fields));
}

/** A video story keeps its destination and display link on its button, where an image story has them beside it. */
function translate(data: Story, from: AssetKind, to: AssetKind): Story {
  const { link, caption, ...rest } = data;
  const translated: Story = Object.fromEntries(
    Object.entries(rest).map(([name, value]) => {
      const counterpart = SAME_THING.find((names) => names[from] === name)?.[to];
      if (!counterpart)
        throw notCopyable(`its setting ${name} does not exist for ${to === 'image' ? 'an image' : 'a video'}`);
      return [counterpart, value];
    }),
  );
  const button = data.call_to_action;
  if (to === 'video') {
    const value = { link, ...(caption !== undefined && { link_caption: caption }), ...button?.value };
    if (value.link !== link)
      throw notCopyable('its button and its image lead to different addresses, and a video has only one');
    return { ...translated, call_to_action: { type: 'NO_BUTTON', ...button, value } };
  }
  const { link: destination, link_caption: displayLink } = button?.value ?? {};
  if (!destination) throw notCopyable('it has no destination, which an image ad needs');
  return { ...translated, link: destination, ...(displayLink !== undefined && { caption: displayLink }) };
}

/** Meta still shows the bundle in reads, and refuses it in writes. An opt-out of it must not lapse with it. */
export function copyEnhancements({ degrees_of_freedom_spec: spec }: SourceCreative, kind: AssetKind) {
  const { standard_enhancements: bundle, ...features } = spec?.creative_features_spec ?? {};
  if (!bundle) return { spec, differences: [] };
  const optOuts = bundle.enroll_status === 'OPT_OUT' ? BUNDLE[kind].filter((name) => !features[name]) : [];
  for (const name of optOuts) features[name] = { enroll_status: 'OPT_OUT' };
  const instead =
    optOuts.length > 0 ? ` The source opts out of it, so the copy opts out of its parts: ${optOuts.join(', ')}.` : '';
  return {
    spec: Object.keys(features).length > 0 ? { ...spec, creative_features_spec: features } : undefined,
    differences: [`Removed: standard_enhancements, which Meta no longer accepts.${instead}`],
  };
}

/** The parameters of a creative that is the source in all but its asset. */
export function copyCreative(source: SourceCreative, asset: Asset, thumbnailUrl: string | null) {
  const { object_story_spec: spec, asset_feed_spec: feed } = source;
  const obstacle = Object.entries(OBSTACLES).find(([name]) => Object.keys(source[name] ?? {}).length > 0);
  if (obstacle) throw notCopyable(obstacle[1]);
  if (feed?.images?.length || feed?.videos?.length)
    throw notCopyable('it has a set of assets, for placements or to be mixed');
  if (!spec) throw notCopyable('it promotes an existing post, whose asset cannot be changed');
  const { link_data, video_data, ...identity } = spec;
  const data = link_data ?? video_data;
  if (!data) throw notCopyable('it is neither a single image nor a single video with a link');
  if (data.child_attachments) throw notCopyable('it is a carousel, with an asset on each card');
  if (asset.kind === 'video' && !thumbnailUrl)
    throw new Refusal('asset_not_ready', 'The video has no thumbnail yet. Try again in a few minutes.', true);

  const from = link_data ? 'image' : 'video';
  const own = omit(data, OF_THE_ASSET);
  const kept = from === asset.kind ? own : translate(own, from, asset.kind);
  const enhancements = copyEnhancements(source, asset.kind);
  const params: Params = {
    ...pick(source, ['name', ...KEPT]),
    ...(enhancements.spec && { degrees_of_freedom_spec: enhancements.spec }),
    object_story_spec: {
      ...pick(source, ['instagram_user_id']),
      ...identity,
      ...(asset.kind === 'image'
        ? { link_data: { ...kept, image_hash: asset.id } }
        : { video_data: { ...kept, video_id: asset.id, image_url: thumbnailUrl } }),
    },
  };
  const dropped = ['image_crops', 'caption_ids'].filter((name) => data[name] ?? source[name]);
  return {
    params,
    differences: [
      ...enhancements.differences,
      ...dropped.map((name) => `Removed: ${name}, which belonged to the old asset.`),
    ],
  };
}
