import type { Story } from './creative-shapes.js';
import { contentOf, mediaUrl, pictureOf } from './derived-fields.js';
import { GraphError } from './errors.js';
import { tokenOfPage } from './tokens.js';
import type { Data, Node, World } from './world.js';

function attachmentOf({ link_data: link, video_data: video }: Story): Data {
  const linked = ({
    name,
    description,
    link,
    image_hash,
    picture,
  }: Omit<NonNullable<Story['link_data']>, 'message'>) => ({
    title: name,
    description,
    unshimmed_url: link,
    media: { image: { src: image_hash ? mediaUrl(image_hash) : picture } },
  });
  if (!link) return { title: video?.title, description: video?.link_description };
  return { ...linked(link), subattachments: link.child_attachments && { data: link.child_attachments.map(linked) } };
}

/** A post of a Page, or the unpublished one behind a creative, which its `effective_object_story_id` names. */
export function postWithId(world: World, id: string): Node | undefined {
  const stored = world.get(id);
  if (stored) return stored.type === 'post' ? stored : undefined;
  const [, page_id, creativeId] = /^(\d+)_(\d+)$/.exec(id) ?? [];
  const creative = world.get(creativeId);
  const story = creative?.data.object_story_spec as Story | undefined;
  if (!creative || !story || story.page_id !== page_id) return undefined;
  const { message, call_to_action } = contentOf(story) ?? {};
  const content = {
    message,
    call_to_action,
    full_picture: pictureOf(story),
    attachments: { data: [attachmentOf(story)] },
  };
  const data = { page_id, ...content, is_published: false, created_time: creative.data.created_time };
  return { id, type: 'post', accountId: creative.accountId, data };
}

export function checkMayRead(post: Node, token: string): void {
  if (token === tokenOfPage(post.data.page_id)) return;
  throw new GraphError(190, 'Invalid OAuth 2.0 Access Token', {
    subcode: 2_069_032,
    userMessage: 'A Page access token is required for this call for the new Pages experience.',
  });
}
