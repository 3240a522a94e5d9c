import type { Button, KnownBlock, PlainTextElement } from '@slack/types';
import { fitted } from '../../domain/channels/inert.js';
import { CUT_SHORT, type Letter, partsWithin } from '../../domain/channels/letter.js';
import type { Address, SlackApp } from '../messenger.js';
import type { Transport } from '../send-once.js';
import { postJson } from './post.js';
import { fingerprintOf } from './slack-fingerprint.js';

const MOST_SECTION = 3000;
/** Of Slack's 50, the rest are for the title, the figures, the link, the buttons and the footer. */
const MOST_BODY_BLOCKS = 20;

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const plain = (text: string, most: number): PlainTextElement => ({
  type: 'plain_text',
  text: fitted(text, most, escaped),
  emoji: false,
});

/** Slack reads `text` as markup unless it is told not to. */
const slackText = (text: string) => ({ text: fitted(text, MOST_SECTION, escaped), mrkdwn: false });

const privately = (text: string) => ({ ...slackText(text), response_type: 'ephemeral' });

/** Joins lines into as few sections as hold them. */
function sectionsOf(lines: string[]): string[] {
  const rest = lines.map((line) => fitted(line, MOST_SECTION - 1, escaped));
  const sections: string[] = [];
  while (rest.length > 0) sections.push(rest.splice(0, partsWithin(rest, MOST_SECTION).length).join('\n'));
  return sections;
}

function buttonsOf({ approve, decline }: NonNullable<Letter['buttons']>, title: string): Button[] {
  const button = (label: string, value: string): Button => ({
    type: 'button',
    action_id: label.toLowerCase(),
    text: plain(label, 75),
    value,
    confirm: {
      title: plain(`${label} this?`, 100),
      text: plain(title, 300),
      confirm: plain(label, 30),
      deny: plain('Back', 30),
    },
  });
  return [
    ...(approve ? [{ ...button('Approve', approve), style: 'primary' as const }] : []),
    button('Decline', decline),
  ];
}

function render({ title, paragraphs, facts, sections, link, buttons, footer }: Letter) {
  const body = [
    ...paragraphs.flatMap((paragraph) => sectionsOf(paragraph.split('\n'))),
    ...sections.flatMap(({ heading, lines }) => sectionsOf([heading, ...lines.map((line) => `• ${line}`)])),
  ].filter((text) => text.trim());
  const isWhole = body.length <= MOST_BODY_BLOCKS;
  const blocks: KnownBlock[] = [{ type: 'header', text: plain(title, 150) }];
  if (facts.length > 0)
    blocks.push({ type: 'section', fields: facts.map(({ label, value }) => plain(`${label}\n${value}`, 2000)) });
  for (const text of isWhole ? body : [...body.slice(0, MOST_BODY_BLOCKS), CUT_SHORT])
    blocks.push({ type: 'section', text: { type: 'plain_text', text, emoji: false } });
  if (link) {
    const text = `<${escaped(link.url)}|${escaped(link.label)}>`;
    blocks.push({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } });
  }
  if (buttons)
    blocks.push({ type: 'actions', elements: buttonsOf(isWhole ? buttons : { decline: buttons.decline }, title) });
  blocks.push({ type: 'context', elements: [plain(footer, 300)] });
  return { ...slackText(title), blocks, unfurl_links: false, unfurl_media: false };
}

export function createSlack(transport: Transport, settings: { baseUrl: string; signingSecret?: string }): SlackApp {
  const post = ({ target, simulatorUrl }: Address, body: object) =>
    postJson('Slack', transport, `${simulatorUrl ? `${simulatorUrl}/slack` : settings.baseUrl}${target}`, body);
  return {
    signingSecret: settings.signingSecret,
    privately,
    fingerprintOf: (letter) => fingerprintOf(render(letter)),
    shows: (message, fingerprint) => fingerprintOf(message) === fingerprint,
    async send(address, letter) {
      await post(address, render(letter));
      return undefined;
    },
    async respond(responseUrl, answer, simulatorUrl) {
      // As with a web hook, only the path is taken.
      const target = /^https:\/\/hooks\.slack\.com(\/(actions|app)(\/[\w-]+)+)$/.exec(responseUrl)?.[1];
      const body =
        typeof answer === 'string'
          ? { ...privately(answer), replace_original: false }
          : { ...render(answer), replace_original: true };
      if (target) await post({ target, simulatorUrl }, body);
    },
  };
}
