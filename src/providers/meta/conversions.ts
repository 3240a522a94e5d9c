import { z } from 'zod';
import { clipped, visibleText } from '../../domain/text.js';
import { SECOND } from '../../domain/time.js';
import type { ConversionsApi, Dataset } from '../conversions.js';
import type { PlatformError } from '../platform-error.js';
import { Graph, type MetaSettings } from './graph.js';

const name = z.string().transform((text) => clipped(visibleText(text), 100));

const hourOfStats = z.object({
  start_time: z.coerce.date(),
  data: z.array(z.object({ value: name, count: z.coerce.number() })).default([]),
});

const matchQuality = z.object({
  composite_score: z.number().optional(),
  match_key_feedback: z
    .array(z.object({ identifier: name, coverage: z.object({ percentage: z.number() }).optional() }))
    .default([]),
});
const datasetQuality = z.object({
  web: z.array(z.object({ event_name: name, event_match_quality: matchQuality.optional() })).default([]),
});

const unixTime = (instant: Date) => Math.floor(instant.getTime() / SECOND);

/** Subcodes from 2804000 name a fault in an event. The rest of code 100 can as well be about the dataset or the app. */
function blamesEvents({ kind, message, details: { code = '' } }: PlatformError) {
  if (kind !== 'refused' || !/^100\b/.test(code)) return 'no';
  if (/^100\/2804\d{3}$/.test(code)) return 'yes';
  return /permission/i.test(message) ? 'no' : 'perhaps';
}

export const createMetaConversions = (settings: MetaSettings): ConversionsApi => ({
  batchSize: 1000,
  blamesEvents,
  open: (access, datasetId) => datasetOn(new Graph(settings, access), datasetId),
});

const datasetOn = (graph: Graph, id: string): Dataset => ({
  async send(payloads) {
    const { data, traceId } = await graph.post({
      path: `${id}/events`,
      params: { data: `[${payloads.join()}]` },
      shape: z.object({ events_received: z.literal(payloads.length), fbtrace_id: z.string().optional() }),
      // Meta merges events by id, so unlike a change to an account this needs no leave to be sent again.
      permit: () => {},
    });
    return { traceId: data.fbtrace_id ?? traceId };
  },

  async readCounts(from, to) {
    const params = {
      aggregation: 'event',
      event_source: 'SERVER_ONLY',
      start_time: unixTime(from),
      end_time: unixTime(to),
    };
    const hours = await graph.all(`${id}/stats`, params, hourOfStats);
    return hours.flatMap(({ start_time: hour, data }) =>
      data.map(({ value, count }) => ({ hour, eventName: value, count })),
    );
  },

  async readQuality() {
    const params = { dataset_id: id, fields: 'web{event_name,event_match_quality}' };
    const { web } = await graph.get('dataset_quality', params, datasetQuality);
    return web.flatMap(({ event_name: eventName, event_match_quality: quality }) => {
      if (quality?.composite_score === undefined) return [];
      const covered = quality.match_key_feedback.flatMap(({ identifier, coverage }) =>
        coverage ? [[identifier, coverage.percentage] as const] : [],
      );
      return [{ eventName, score: quality.composite_score, coverage: Object.fromEntries(covered) }];
    });
  },
});
