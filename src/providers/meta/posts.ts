import pLimit from 'p-limit';
import { z } from 'zod';
import { byCard } from '../../domain/campaigns/cards.js';
import { type Post, pageOfPost } from '../../domain/campaigns/post.js';
import { defined, groupBy, unlessEmpty } from '../../domain/collections.js';
import { attempt, PlatformError } from '../platform-error.js';
import { text } from './nodes.js';
import type { MetaAccount } from './read-entity.js';

const AT_ONCE = 8;

const card = z
  .object({
    title: text,
    description: text,
    unshimmed_url: text,
    media: z.object({ image: z.object({ src: z.string().optional() }).optional() }),
  })
  .partial();
const attachment = card.extend({ subattachments: z.object({ data: z.array(card) }).optional() });
const postNode = z
  .object({
    message: text,
    full_picture: z.string(),
    call_to_action: z.object({ type: z.string(), value: z.object({ link: text }).partial() }).partial(),
    attachments: z.object({ data: z.array(attachment) }),
  })
  .partial();

const CARD_FIELDS = Object.keys(card.shape).join();
const POST_FIELDS = `message,full_picture,call_to_action,attachments{${CARD_FIELDS},subattachments{${CARD_FIELDS}}}`;

function toPost({ message, full_picture, call_to_action: button, attachments }: z.infer<typeof postNode>): Post {
  const [main = {}] = attachments?.data ?? [];
  const cards = main.subattachments?.data ?? [];
  const ofCards = (name: 'title' | 'description' | 'unshimmed_url') => byCard(cards.map((card) => card[name]));
  return {
    fields: defined({
      primaryText: message,
      headline: main.title,
      description: main.description,
      callToAction: button?.type?.toLowerCase(),
      finalUrl: button?.value?.link ?? main.unshimmed_url,
      cardHeadlines: ofCards('title'),
      cardDescriptions: ofCards('description'),
      cardLinks: ofCards('unshimmed_url'),
    }),
    pictures:
      unlessEmpty(cards.flatMap(({ media }) => media?.image?.src ?? [])) ?? (full_picture ? [full_picture] : []),
  };
}

/** Meta shows a post only to its Page's own token, which someone who may advertise for the Page cannot always get. */
export async function readPosts({ graph }: MetaAccount, postIds: string[]): Promise<Record<string, Post>> {
  const posts: Record<string, Post> = {};
  const slot = pLimit(AT_ONCE);
  for (const [pageId, ids] of groupBy(postIds, pageOfPost)) {
    const page = await attempt(graph.get(pageId, { fields: 'access_token' }, z.object({ access_token: z.string() })));
    if (page instanceof PlatformError) continue;
    const asPage = graph.asPage(page.access_token);
    async function read(id: string) {
      const node = await attempt(asPage.get(id, { fields: POST_FIELDS }, postNode));
      if (!(node instanceof PlatformError)) posts[id] = toPost(node);
    }
    await Promise.all(ids.map((id) => slot(read, id)));
  }
  return posts;
}
