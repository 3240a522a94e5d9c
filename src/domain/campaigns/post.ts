import type { Fields } from './fields.js';

export const POST_ID = /^\d{1,32}_\d{1,32}$/;

/** What a post of a Page shows. An ad of it can change none of this. */
export interface Post {
  /** Its texts, button and destination. */
  fields: Fields;
  /** The addresses of its picture, or of one for each card. */
  pictures: string[];
}

export const pageOfPost = (postId: string): string => postId.slice(0, postId.indexOf('_'));

/** The addresses of its pictures, each under the name by which a review page asks for it. */
export const picturesOf = (postId: string, { pictures }: Post): [name: string, address: string][] =>
  pictures.map((address, index) => [`post:${postId}:${index}`, address]);
