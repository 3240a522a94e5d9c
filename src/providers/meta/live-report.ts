import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { EntityLevel } from '../../domain/campaigns/entity.js';
import { sumOf } from '../../domain/collections.js';
import { together } from '../../domain/promises.js';
import type { MetricLevel } from '../../domain/reporting/figures.js';
import { visibleText } from '../../domain/text.js';
import { SECOND } from '../../domain/time.js';
import type { Page } from '../platform.js';
import { attempt, PlatformError } from '../platform-error.js';
import { MOST_REPORT_ROWS, type ReportQuery, type ReportRow } from '../research.js';
import { objectiveOf } from './entities.js';
import type { Params } from './graph.js';
import { insightsParams, insightsRow, metaReporting, toDailyMetrics } from './insights.js';
import type { MetaAccount } from './read-entity.js';
import { insightsPage } from './report-runs.js';

const PAGE_SIZE = 1000;
/** Before each look at a background report. They add up to less than the minute after which MCP clients give up. */
const WAITS_MS = [0.5, 1, 2, 4, 6, 8, 8, 8].map((seconds) => seconds * SECOND);

const OWNERS: Record<MetricLevel, string> = { account: 'account', campaign: 'campaign', ad_group: 'adset', ad: 'ad' };

const SEGMENT_FIELDS = {
  day: [],
  device: ['device_platform'],
  placement: ['publisher_platform', 'platform_position'],
  country: ['country'],
  age: ['age'],
  gender: ['gender'],
};

const count = z.coerce.number().optional();
const byWindow = z.array(z.looseObject({ action_type: z.string() })).default([]);
const wholeRow = z.looseObject({
  ...insightsRow.shape,
  objective: z.string().optional(),
  reach: count,
  frequency: count,
});

/** `value` stays at Meta's default attribution whatever is asked for, with each window's share beside it. */
function countedWithin(windows: string[]) {
  const recount = (action: z.infer<typeof byWindow>[number]) => {
    const value = sumOf(windows, (window) => Number(action[window] ?? 0)).toFixed(6);
    // A click is not attributed to anything: it is the same under every window.
    return action.action_type === 'link_click' ? action : { ...action, value };
  };
  return z.looseObject({ actions: byWindow, action_values: byWindow }).transform((row): unknown => ({
    ...row,
    actions: row.actions.map(recount),
    action_values: row.action_values.map(recount),
  }));
}

const reportRow = (act: string, { level, breakdown, attributionWindows }: ReportQuery): z.ZodType<ReportRow> =>
  (attributionWindows ? countedWithin(attributionWindows) : z.unknown()).pipe(wholeRow).transform((row) => {
    const { actions, day, ...figures } = toDailyMetrics(row, act);
    const typeOf = (event: string) => metaReporting.events[event]?.find((type) => actions[type]);
    const words = (field: string) => visibleText(String(row[field] ?? ''));
    const segment = breakdown === 'day' ? day : breakdown && SEGMENT_FIELDS[breakdown].map(words).join('/');
    return {
      ...figures,
      name: words(`${OWNERS[level]}_name`),
      objective: row.objective && level !== 'account' ? objectiveOf(row.objective) : null,
      segment: breakdown ? segment || 'unknown' : null,
      reach: row.reach ?? null,
      frequency: row.frequency ?? null,
      countedAs: { purchases: typeOf('purchase'), leads: typeOf('lead') },
    };
  });

const filter = (level: EntityLevel, field: string, value: string[]) => ({
  field: `${OWNERS[level]}.${field}`,
  operator: 'IN',
  value,
});

const idFilters = ({ campaignIds, entities }: ReportQuery) =>
  [campaignIds && filter('campaign', 'id', campaignIds), entities && filter(entities.level, 'id', entities.ids)].filter(
    (one) => one !== undefined,
  );

function reportParams(query: ReportQuery): Params {
  const { level, period, breakdown, campaignIds, entities } = query;
  const daily = insightsParams(level, period);
  // A filter makes even an account's total leave out what is archived, unless every status is asked for.
  const statusesOf = level === 'account' ? (entities?.level ?? (campaignIds && 'campaign')) : level;
  const statuses = statusesOf ? (insightsParams(statusesOf, period).filtering as object[]) : [];
  const filtering = [...statuses, ...idFilters(query)];
  return {
    ...daily,
    fields: `${daily.fields},${OWNERS[level]}_name,reach,frequency${level === 'account' ? '' : ',objective'}`,
    time_increment: breakdown === 'day' ? 1 : 'all_days',
    breakdowns: (breakdown && SEGMENT_FIELDS[breakdown].join()) || undefined,
    action_attribution_windows: query.attributionWindows,
    filtering: filtering.length > 0 ? filtering : undefined,
  };
}

/** Stops one page past the most rows, which is enough for the caller to refuse. */
async function readPages<T>(account: MetaAccount, params: Params, row: z.ZodType<T>, heavy: boolean): Promise<T[]> {
  const rows: T[] = [];
  const waits = [...WAITS_MS];
  let cursor: string | null = null;
  do {
    const page: Page<T> = await insightsPage(account, params, row, { cursor, pageSize: PAGE_SIZE, heavy });
    rows.push(...page.items);
    cursor = page.next;
    if (!page.preparing) continue;
    if (waits.length === 0) throw new PlatformError('too_much_data', 'Meta did not prepare the report in time.');
    await sleep(waits.shift());
  } while (cursor && rows.length <= MOST_REPORT_ROWS);
  return rows;
}

/** What Meta will not compute at once, it prepares in the background. Splitting the range instead would lose the reach. */
async function readAll<T>(account: MetaAccount, params: Params, row: z.ZodType<T>): Promise<T[]> {
  const rows = await attempt(readPages(account, params, row, false));
  if (!(rows instanceof PlatformError)) return rows;
  if (rows.kind !== 'too_much_data') throw rows;
  return readPages(account, params, row, true);
}

/** A report has no field for the status, but can be filtered by it. */
async function removedIds(account: MetaAccount, query: ReportQuery): Promise<Set<string> | undefined> {
  const { level, period, markRemoved } = query;
  if (!markRemoved || level === 'account') return undefined;
  const field = `${OWNERS[level]}_id`;
  const params = {
    ...insightsParams(level, period),
    fields: `${field},spend`,
    time_increment: 'all_days',
    filtering: [filter(level, 'effective_status', ['ARCHIVED', 'DELETED']), ...idFilters(query)],
  };
  const id = z.object({ [field]: z.string() }).transform((row) => String(row[field]));
  return new Set(await readAll(account, params, id));
}

export async function readReport(account: MetaAccount, query: ReportQuery): Promise<ReportRow[]> {
  const [rows, removed] = await together(
    readAll(account, reportParams(query), reportRow(account.id, query)),
    removedIds(account, query),
  );
  return removed ? rows.map((row) => ({ ...row, removed: removed.has(row.entityId) })) : rows;
}
