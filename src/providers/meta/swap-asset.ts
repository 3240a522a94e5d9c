import { notCopyable } from '../../domain/campaigns/source.js';
import { omit } from '../../domain/collections.js';
import type { Asset, AssetKind } from '../../domain/creatives/asset.js';
import { Refusal } from '../../domain/refusal.js';
import { words } from '../../domain/text.js';
import { type Editable, OWN_MEDIA, type Story, storyOf } from './source-creative.js';

/** Of a story, what describes the old asset and goes with it. */
export const OF_THE_ASSET = words('image_hash image_url picture video_id image_crops caption_ids');

/** What an image story and a video story call the same thing. */
const SAME_THING: Record<AssetKind, string>[] = [
  { image: 'message', video: 'message' },
  { image: 'name', video: 'title' },
  { image: 'description', video: 'link_description' },
  { image: 'call_to_action', video: 'call_to_action' },
  { image: 'page_welcome_message', video: 'page_welcome_message' },
];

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

/** The settings that someone made for the old asset, and that a creative with another goes without. */
export const lostWithAsset = (source: Editable): string[] =>
  ['image_crops', 'caption_ids'].filter((name) => storyOf(source)?.[name] ?? source[name]);

/** The creative with another image or video, and nothing else changed. */
export function withAsset(source: Editable, asset: Asset, thumbnailUrl: string | null): Editable {
  const { object_story_spec: spec, asset_feed_spec: feed } = source;
  const obstacle = Object.entries(OWN_MEDIA).find(([name]) => Object.keys(source[name] ?? {}).length > 0);
  if (obstacle) throw notCopyable(obstacle[1]);
  if (feed?.images?.length || feed?.videos?.length)
    throw notCopyable('it has a set of assets, for placements or to be mixed');
  if (!spec) throw notCopyable('it promotes an existing post, whose asset cannot be changed');
  const { link_data, video_data, ...identity } = spec;
  const story = link_data ?? video_data;
  if (!story) throw notCopyable('it is neither a single image nor a single video with a link');
  if (story.child_attachments) throw notCopyable('it is a carousel, with an asset on each card');
  if (asset.kind === 'video' && !thumbnailUrl)
    throw new Refusal('asset_not_ready', 'The video has no thumbnail yet. Try again in a few minutes.', true);

  const from = link_data ? 'image' : 'video';
  const own = omit(story, OF_THE_ASSET);
  const kept = from === asset.kind ? own : translate(own, from, asset.kind);
  return {
    ...omit(source, ['image_crops', ...Object.keys(OWN_MEDIA)]),
    object_story_spec: {
      ...identity,
      ...(asset.kind === 'image'
        ? { link_data: { ...kept, image_hash: asset.id } }
        : { video_data: { ...kept, video_id: asset.id, image_url: thumbnailUrl } }),
    },
  };
}
