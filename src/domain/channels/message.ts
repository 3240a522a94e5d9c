/**
 * What a channel is sent. Every string is shown as plain text, whoever wrote it: no markup, mention or address in one
 * takes effect. What is too long for a service is cut, and the message says so.
 */
export interface Message {
  /** One line, and an email's subject. */
  title: string;
  tone?: 'neutral' | 'good' | 'warning' | 'alert';
  /** Paragraphs under the title. */
  text?: string[];
  /** Short figures, shown side by side where the service can. */
  facts?: { label: string; value: string }[];
  sections?: { heading: string; lines: string[] }[];
  /** The only link: a page of the console, such as `/actions/<id>`. */
  link?: { label: string; path: string };
  /** Only on the notice of a pending proposal. `isWhole` says that the notice shows all that an approval would cover. */
  decision?: { planHash: string; isWhole: boolean };
}
