import type { APIEmbed, RESTPostAPIWebhookWithTokenJSONBody } from 'discord-api-types/v10';
import { fitted } from '../../domain/channels/inert.js';
import { CUT_SHORT, type Letter, partsWithin } from '../../domain/channels/letter.js';
import type { Messenger } from '../messenger.js';
import type { Transport } from '../send-once.js';
import { postJson } from './post.js';

const MOST_DESCRIPTION = 4096;
const MOST_EMBED = 6000;
const TONE_COLOURS = { neutral: 0x57606a, good: 0x1a7f37, warning: 0xbf8700, alert: 0xcf222e };

/** Discord has no plain text, so whatever its markup could read is escaped. */
const escaped = (text: string) => text.replace(/[\\*_~`|<>[\]#-]/g, '\\$&');

function render({ title, tone, paragraphs, facts, sections, link, footer }: Letter) {
  const head = {
    title: fitted(title, 256, escaped),
    fields: facts.map(({ label, value }) => ({
      name: fitted(label, 80, escaped),
      value: fitted(value, 250, escaped),
      inline: true,
    })),
    footer: { text: footer },
  };
  const lines = [
    ...paragraphs.flatMap((paragraph) => [...paragraph.split('\n').map((line) => fitted(line, 1500, escaped)), '']),
    ...sections.flatMap(({ heading, lines }) => [
      `**${escaped(heading)}**`,
      ...lines.map((line) => `- ${escaped(line)}`),
      '',
    ]),
  ];
  const last = link ? [`[${escaped(link.label)}](${link.url})`] : [];
  const others = [head.title, footer, ...head.fields.flatMap(({ name, value }) => [name, value])].join('').length;
  const room = Math.min(MOST_DESCRIPTION, MOST_EMBED - others) - [CUT_SHORT, ...last, ''].join('\n').length;
  const shown = partsWithin(lines, room);
  const description = [...shown, ...(shown.length < lines.length ? [CUT_SHORT] : []), ...last].join('\n').trim();
  const embed: APIEmbed = { ...head, color: TONE_COLOURS[tone], description: description || undefined };
  return { embeds: [embed], allowed_mentions: { parse: [] } } satisfies RESTPostAPIWebhookWithTokenJSONBody;
}

export const createDiscord = (transport: Transport, baseUrl: string): Messenger => ({
  async send({ target, simulatorUrl }, letter) {
    const url = new URL(`${simulatorUrl ? `${simulatorUrl}/discord` : baseUrl}${target}`);
    // Without it, Discord answers before it knows whether the message was taken.
    url.searchParams.set('wait', 'true');
    await postJson('Discord', transport, url.href, render(letter));
    return undefined;
  },
});
