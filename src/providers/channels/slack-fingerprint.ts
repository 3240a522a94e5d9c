import { sha256 } from '../../domain/digest.js';
import type { ClickedMessage } from '../messenger.js';

/** All that a reader sees of a message. Slack adds ids and defaults, and a button's value holds this very fingerprint. */
const SEEN = ['blocks', 'attachments', 'type', 'text', 'fields', 'elements', 'accessory', 'action_id'];

const EMOJI =
  /(?::[\w+-]+:|[\d#*]\ufe0f?\u20e3|\p{Extended_Pictographic}|\p{Regional_Indicator}|\p{Emoji_Modifier})+/gu;
const JOINERS = /\u200b|\u200d|\ufe0f(?!\u20e3)|[\u{e0020}-\u{e007f}]/gu;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>' };

/** Slack hands text back with entities of its own, and with emoji as `:names:`. */
const asRead = (text: string) =>
  text
    .replace(/&(?:amp;)*(?:(lt|gt);)?/g, (_, name: string) => ENTITIES[name] ?? '&')
    .replace(JOINERS, '')
    .replace(EMOJI, '\ufffc')
    .replace(/\s+/g, ' ')
    .trim();

/** The same for a message as it is sent, and as it comes back with a click. */
export function fingerprintOf({ blocks, attachments }: ClickedMessage): string {
  const seen = JSON.stringify({ blocks, attachments: attachments?.length || undefined }, SEEN);
  const read = JSON.parse(seen, (key, value) => (key === 'text' && typeof value === 'string' ? asRead(value) : value));
  return sha256(JSON.stringify(read));
}
