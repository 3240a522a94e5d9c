import type { Workspace } from '../access/principal.js';
import { fitted, inert, oneLine } from './inert.js';
import type { Message } from './message.js';

export const MOST_LINE = 400;
const MOST_PARAGRAPH = 4000;
const MOST_FACTS = 10;

/** A message as it is about to be sent: its text is inert and bounded, and its link is whole. */
export interface Letter {
  /** The same on every attempt. */
  id: string;
  title: string;
  tone: NonNullable<Message['tone']>;
  paragraphs: string[];
  facts: { label: string; value: string }[];
  sections: { heading: string; lines: string[] }[];
  link?: { label: string; url: string };
  footer: string;
  /** The values of the buttons, where a service has buttons. */
  buttons?: { approve?: string; decline: string };
}

const line = (text: string, most = MOST_LINE) => fitted(inert(oneLine(text)), most);

/** Whatever it was given, a link stays on the console, and cannot close the markup around it. */
export const pathOf = ({ path }: { path: string }): string =>
  `/${path.replace(/[^\w/?=&#%.~-]/g, '').replace(/^\/+/, '')}`;

export function letterOf(
  id: string,
  { title, tone = 'neutral', text = [], facts = [], sections = [], link }: Message,
  { workspace, publicUrl }: { workspace: Pick<Workspace, 'name' | 'kind'>; publicUrl: string },
): Letter {
  const shownFacts = facts.map(({ label, value }) => ({ label: line(label, 60), value: line(value, 200) }));
  const moreFacts = { heading: 'More', lines: shownFacts.slice(MOST_FACTS).map((one) => `${one.label}: ${one.value}`) };
  const listed = sections.map(({ heading, lines }) => ({
    heading: line(heading, 100),
    lines: lines.map((one) => line(one)),
  }));
  return {
    id,
    title: line(`${workspace.kind === 'sandbox' ? '[Sandbox] ' : ''}${title}`),
    tone,
    paragraphs: text.map((one) => fitted(inert(one).trim(), MOST_PARAGRAPH)).filter(Boolean),
    facts: shownFacts.slice(0, MOST_FACTS).filter(({ label, value }) => label && value),
    sections: [moreFacts, ...listed].filter(({ lines }) => lines.length > 0),
    link: link && { label: line(link.label, 75), url: `${publicUrl}${pathOf(link)}` },
    footer: line(`Countersign, workspace ${workspace.name}`, 150),
  };
}

export const CUT_SHORT = 'The rest did not fit in this message.';

/** The first of `parts` that fit in `most` characters, with one between each two. */
export function partsWithin(parts: string[], most: number): string[] {
  let used = 0;
  return parts.filter((part) => {
    used += part.length + 1;
    return used <= most;
  });
}
