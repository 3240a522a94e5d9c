import { z } from 'zod';
import { addDays, type Day, dayIn, type Period, startOfDay } from '../../domain/days.js';
import type { Access } from '../platform.js';
import { PlatformError } from '../platform-error.js';
import type { SourceTransport } from '../record-source.js';
import { sendOnce } from '../send-once.js';
import { bodyOf, readWhole, type Wording } from '../source-replies.js';

const KLAVIYO: Wording = {
  name: 'Klaviyo',
  message: z.object({ errors: z.array(z.object({ detail: z.string() })) }).transform(({ errors }) => errors[0]?.detail),
};
const REVISION = '2026-07-15';
/** Klaviyo knows these only by their earlier names. */
const ZONES: Record<string, string> = { 'Europe/Kyiv': 'Europe/Kiev', 'Pacific/Kanton': 'Pacific/Enderbury' };

/** Only the cursor is taken from a link, so the key is never sent to an address that a reply names. */
const cursor = z
  .object({ next: z.string().nullish() })
  .nullish()
  .transform((links) => URL.parse(links?.next ?? '')?.searchParams.get('page[cursor]') ?? undefined);

const account = z.object({
  id: z.string(),
  attributes: z.object({
    contact_information: z.object({ organization_name: z.string().nullish() }).nullish(),
    timezone: z.string().nullish(),
    preferred_currency: z.string().nullish(),
  }),
});
const metric = z.object({
  id: z.string(),
  attributes: z.object({ name: z.string().nullish(), integration: z.object({ name: z.string().nullish() }).nullish() }),
});
const aggregates = z.object({
  data: z.object({
    attributes: z.object({
      dates: z.array(z.iso.datetime({ offset: true })),
      data: z.array(
        z.object({
          dimensions: z.array(z.string().nullable()),
          measurements: z.record(z.string(), z.array(z.number().nullable())),
        }),
      ),
    }),
  }),
  links: cursor,
});

/** A day is named by its first instant. Any other time is the zone's own midnight, written as if it were UTC. */
function bucketDay(zone: string, date: string): Day {
  const day = dayIn(zone, new Date(date));
  return date.includes('T00:00:00') && Number(startOfDay(zone, day)) !== Date.parse(date) ? date.slice(0, 10) : day;
}

export type Measurement = 'count' | 'unique' | 'sum_value';

export class KlaviyoApi {
  constructor(
    private readonly transport: SourceTransport,
    private readonly access: Access,
  ) {}

  account = async () => (await this.send('accounts', z.object({ data: z.tuple([account], account) }))).data[0];

  metrics() {
    let next: string | undefined;
    return readWhole<z.infer<typeof metric>>(KLAVIYO.name, async () => {
      const query = next ? `?${new URLSearchParams({ 'page[cursor]': next })}` : '';
      const { data, links } = await this.send(`metrics${query}`, z.object({ data: z.array(metric), links: cursor }));
      next = links;
      return { items: data, more: Boolean(next) };
    });
  }

  /** It asks for a day more at each end, so that the period's days are whole in whichever zone Klaviyo reads the filter. */
  aggregate(
    metric_id: string,
    measurements: Measurement[],
    by: string[] | undefined,
    { from, to }: Period,
    zone: string,
  ) {
    const filter = [
      `greater-or-equal(datetime,${addDays(from, -1)}T00:00:00)`,
      `less-than(datetime,${addDays(to, 2)}T00:00:00)`,
    ];
    const asked = { metric_id, measurements, by, filter, interval: 'day', timezone: ZONES[zone] ?? zone };
    let page_cursor: string | undefined;
    return readWhole<{ day: string; dimensions: (string | null)[]; of(name: Measurement): number }>(
      KLAVIYO.name,
      async () => {
        const body = { data: { type: 'metric-aggregate', attributes: { ...asked, page_cursor } } };
        const { data, links } = await this.send('metric-aggregates', aggregates, body);
        page_cursor = links;
        const { dates, data: rows } = data.attributes;
        if (rows.some((row) => measurements.some((name) => row.measurements[name]?.length !== dates.length)))
          throw new PlatformError('unsent', 'Klaviyo left days out of its answer.');
        const days = dates.map((date) => bucketDay(zone, date));
        const items = rows.flatMap(({ dimensions, measurements }) =>
          days.map((day, index) => ({ day, dimensions, of: (name: Measurement) => measurements[name]?.[index] ?? 0 })),
        );
        return { items, more: Boolean(page_cursor) };
      },
    );
  }

  private async send<T>(path: string, shape: z.ZodType<T>, body?: object): Promise<T> {
    const { key = '' } = this.access.secret;
    const reply = await sendOnce(KLAVIYO.name, this.transport, {
      url: `${this.access.baseUrl ?? this.transport.standIn ?? 'https://a.klaviyo.com/api'}/${path}`,
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Klaviyo-API-Key ${key}`,
        revision: REVISION,
        'content-type': 'application/vnd.api+json',
      },
      body: body && JSON.stringify(body),
    });
    return bodyOf(KLAVIYO, reply, key, shape);
  }
}
