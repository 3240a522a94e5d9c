import type { Json } from '../support/meta.js';

/** A simulated billing or analytics source, as a tester reaches it: never through our adapter. */
export class SourceSide {
  constructor(
    readonly url: string,
    private readonly provider: string,
  ) {}

  rows = (collection: string): Promise<Json[]> => this.send('GET', collection);

  /** Adds rows, or changes the given fields of those that exist. */
  put = (collection: string, ...rows: ({ id: string } & Json)[]) => this.send('POST', collection, rows);

  remove = (collection: string, id: string) => this.send('DELETE', `${collection}/${encodeURIComponent(id)}`);

  configure = (settings: { mostPerPage?: number; emptyPages?: number; expiredKeys?: string[] }) =>
    this.send('POST', 'settings', settings);

  private async send(method: string, path: string, body?: object): Promise<Json> {
    const reply = await fetch(`${this.url}/${this.provider}/_sandbox/${path}`, { method, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }
}

export const totalOf = <Row>(rows: Row[], read: (row: Row) => number): number =>
  rows.reduce((total, row) => total + read(row), 0);

const pacific = new Intl.DateTimeFormat('en-CA', { timeZone: 'America/Los_Angeles' });

/** The demo business's day, worked out apart from the product's own code. */
export const demoDay = (instant: number | string | Date): string => pacific.format(new Date(instant));

export const isWithin = ({ from, to }: { from: string; to: string }, day: string): boolean => day >= from && day <= to;
