import { MINUTE } from '../../domain/time.js';
import type { Story } from './creative-shapes.js';
import { spentBy } from './delivery.js';
import { effectiveStatus, reviewFeedback } from './status.js';
import { graphTime } from './time.js';
import { tokenOfPage } from './tokens.js';
import type { Data, Node, NodeType, World } from './world.js';

type Derived = Record<string, (world: World, node: Node) => unknown>;

export const mediaUrl = (name: unknown): string => `https://images.example.com/${name}`;

const COMMON: Derived = {
  id: (_, node) => node.id,
  account_id: (_, node) => node.accountId.replace('act_', ''),
  configured_status: (_, node) => node.data.status,
  effective_status: effectiveStatus,
  ad_review_feedback: reviewFeedback,
  amount_spent: (world, node) => String(spentBy(world, node)),
  budget_remaining(world, node) {
    const lifetime = Number(node.data.lifetime_budget ?? 0);
    return lifetime > 0 ? String(Math.max(0, lifetime - spentBy(world, node))) : (node.data.daily_budget ?? '0');
  },
};

const fromStory = (read: (story: Story, node: Node) => unknown) => (_: World, node: Node) =>
  node.data.object_story_spec && read(node.data.object_story_spec as Story, node);
export const contentOf = ({ link_data, video_data }: Story) => link_data ?? video_data;

const postOf = ({ id, data }: Node) =>
  String(data.object_story_id ?? `${(data.object_story_spec as Story).page_id}_${id}`);

export function pictureOf(story: Story) {
  const hash = contentOf(story)?.image_hash;
  return hash ? mediaUrl(hash) : story.video_data?.image_url;
}

/** A video whose file does not state its size is square. */
const whenReady = (read: (picture: string, frame: Data, video: Node) => unknown) => (world: World, video: Node) => {
  const { width = 1080, height = 1080 } = video.data;
  return videoStatus(world, video) === 'ready'
    ? read(mediaUrl(`${video.id}.jpg`), { width, height }, video)
    : undefined;
};

const BY_TYPE: Partial<Record<NodeType, Derived>> = {
  account: { account_status: (world, { id, data }) => world.settings.metaAccountStatus[id] ?? data.account_status },
  // A creative repeats parts of its story at the top level.
  creative: {
    actor_id: (_, node) => postOf(node).split('_')[0],
    instagram_user_id: fromStory((story, { data }) => story.instagram_user_id ?? data.instagram_user_id),
    effective_object_story_id: (_, node) => postOf(node),
    object_type: fromStory((story) => (story.video_data ? 'VIDEO' : 'SHARE')),
    title: fromStory((story) => story.link_data?.name ?? story.video_data?.title),
    body: fromStory((story) => contentOf(story)?.message),
    call_to_action_type: fromStory((story) => contentOf(story)?.call_to_action?.type),
    image_hash: fromStory((story) => story.link_data?.image_hash),
    image_url: fromStory((story) => story.link_data && pictureOf(story)),
    thumbnail_url: fromStory(pictureOf),
    video_id: fromStory((story) => story.video_data?.video_id),
  },
  image: {
    url: (_, { data }) => mediaUrl(data.hash),
    url_128: (_, { data }) => mediaUrl(`${data.hash}?size=128`),
    permalink_url: (_, { data }) => mediaUrl(`permanent/${data.hash}`),
    original_width: (_, { data }) => data.width,
    original_height: (_, { data }) => data.height,
  },
  video: {
    picture: (_, { id }) => mediaUrl(`${id}.jpg`),
    format: whenReady((picture, frame) => [{ filter: 'native', picture, ...frame }]),
    thumbnails: whenReady((uri, frame, { id }) => ({ data: [{ id, uri, is_preferred: true, ...frame }] })),
    status: (world, node) => ({ video_status: videoStatus(world, node) }),
  },
  page: { access_token: (_, { id }) => tokenOfPage(id) },
  post: {
    from: (world, { data }) => ({ id: data.page_id, name: world.get(data.page_id)?.data.name }),
    permalink_url: (_, { id }) => `https://social.example.com/${id.replace('_', '/posts/')}`,
    is_eligible_for_promotion: () => true,
  },
  pixel: {
    // Only a pixel that has fallen silent has a time of its own.
    last_fired_time: (world, node) =>
      node.data.last_fired_time ?? graphTime(world.now() - MINUTE, world.accountOf(node).data.timezone_name),
  },
};

export const videoStatus = (world: World, video: Node): string =>
  (video.processingUntil ?? 0) > world.now() ? 'processing' : String(video.data.status);

/** A field as a read shows it, whether stored or worked out. */
export function fieldOf(world: World, node: Node, name: string): unknown {
  const derive = BY_TYPE[node.type]?.[name] ?? COMMON[name];
  return derive ? derive(world, node) : node.data[name];
}
