import { z } from 'zod';
import type { LiveEntity } from '../../domain/campaigns/entity.js';
import type { FieldName, Fields } from '../../domain/campaigns/fields.js';
import { VIA_GOOGLE_API } from '../../domain/changes/atomic-echoes.js';
import type { PlatformEdit } from '../../domain/changes/platform-edit.js';
import { timeIn } from '../../domain/local-time.js';
import { HOUR, later, MINUTE } from '../../domain/time.js';
import type { Page } from '../platform.js';
import type { GoogleAccount } from './api.js';
import { amountOf, STATUSES } from './entities.js';
import { idOf, inWords, quote } from './gaql.js';
import { keywordIn, keywordsNamed } from './keywords.js';
import { part, text } from './rows.js';
import { assignmentsOf } from './writes.js';

/** Google demands a limit, and allows none higher. */
const MOST_EVENTS = 10_000;

/** Holds one resource, of whichever kind was changed, with the fields that changed. */
const snapshot = z
  .record(z.string(), z.record(z.string(), z.unknown()))
  .default({})
  .transform((resources) => Object.values(resources)[0] ?? {});

const eventRow = z.object({
  changeEvent: z.object({
    resourceName: z.string().regex(/\/\d+~\d+~\d+$/),
    changeDateTime: z.string(),
    changeResourceType: z.string().default('UNKNOWN'),
    changeResourceName: text,
    resourceChangeOperation: text,
    changedFields: z.string().default(''),
    clientType: text,
    userEmail: text,
    oldResource: snapshot,
    newResource: snapshot,
    campaign: text,
    adGroup: text,
  }),
  campaign: part({ name: text }),
  adGroup: part({ name: text }),
});
type EventRow = z.infer<typeof eventRow>;

const eventIdOf = ({ changeEvent }: EventRow) => changeEvent.resourceName.replace(/.*\//, '');

/** The id begins with microseconds since 1970, which unlike the account's clock never show the same hour twice. */
const instantOf = (row: EventRow) => new Date(Math.floor(Number.parseInt(eventIdOf(row), 10) / 1000));

async function readEvents({ api, profile }: GoogleAccount, since: Date, until: Date, cursor: string | null) {
  const time = 'change_event.change_date_time';
  // The bounds are on the account's clock, so they leave room for its being put back.
  const start = cursor ?? timeIn(profile.timeZone, later(since, -HOUR));
  const end = timeIn(profile.timeZone, later(until, HOUR));
  const where = [`${time} >= ${quote(start)}`, `${time} <= ${quote(end)}`];
  const rows = await api.all({ from: 'change_event', row: eventRow, where, orderBy: time, limit: MOST_EVENTS });
  const last = rows[MOST_EVENTS - 1]?.changeEvent.changeDateTime;
  // Nothing can page within one instant, so a full page of the same one is stepped over.
  const next = last && last === cursor ? timeIn('UTC', new Date(Date.parse(`${last.slice(0, 19)}Z`) + 1000)) : last;
  return { items: rows.filter((row) => instantOf(row) >= since && instantOf(row) <= until), next: next ?? null };
}

const KNOWN_FIELDS: Record<string, Record<string, FieldName>> = {
  CAMPAIGN: { status: 'status', name: 'name' },
  CAMPAIGN_BUDGET: { amountMicros: 'dailyBudget', totalAmountMicros: 'lifetimeBudget' },
  AD_GROUP: { status: 'status', name: 'name', cpcBidMicros: 'bid' },
  AD_GROUP_AD: { status: 'status' },
};

function fieldsIn(
  { changeResourceType, changedFields }: EventRow['changeEvent'],
  resource: Record<string, unknown>,
): Fields {
  const changed = inWords(changedFields).split(',');
  const known = Object.entries(KNOWN_FIELDS[changeResourceType] ?? {}).flatMap(([name, field]) => {
    const value = resource[name];
    if (typeof value !== 'string' || !changed.includes(inWords(name))) return [];
    return [[field, field === 'name' ? value : field === 'status' ? STATUSES[value] : amountOf(value)]];
  });
  return Object.fromEntries(known);
}

const NOUNS: Record<string, string> = {
  AD_GROUP_AD: 'ad',
  AD_GROUP_CRITERION: 'keyword or targeting',
  CAMPAIGN_CRITERION: 'campaign targeting',
};
const VERBS: Record<string, string> = { CREATE: 'Created', REMOVE: 'Removed' };

function summaryOf(
  { changeResourceType, resourceChangeOperation = '', changedFields }: EventRow['changeEvent'],
  keyword?: string,
) {
  const noun = keyword ?? NOUNS[changeResourceType] ?? inWords(changeResourceType);
  const verb = VERBS[resourceChangeOperation];
  const what = inWords(changedFields).replaceAll(' micros', '').split(',').slice(0, 5).join(', ');
  return verb ? `${verb} ${noun}` : `Changed ${noun}${what && `: ${what}`}`;
}

function subjectOf({ changeEvent: event, campaign, adGroup }: EventRow) {
  const subject = (entityType: PlatformEdit['entityType'], resourceName?: string, name?: string) => ({
    entityType,
    entityId: idOf(resourceName) ?? null,
    entityName: name ?? null,
  });
  if (['AD', 'AD_GROUP_AD'].includes(event.changeResourceType)) return subject('ad', event.changeResourceName);
  if (event.adGroup) return subject('ad_group', event.adGroup, adGroup.name);
  return event.campaign ? subject('campaign', event.campaign, campaign.name) : subject('account');
}

const CLIENTS: Record<string, string> = {
  GOOGLE_ADS_WEB_CLIENT: 'Google Ads',
  GOOGLE_ADS_API: VIA_GOOGLE_API,
  GOOGLE_ADS_EDITOR: 'Google Ads Editor',
  GOOGLE_ADS_RECOMMENDATIONS_SUBSCRIPTION: 'auto-applied recommendation',
};

function toEdit(row: EventRow, keyword: string | undefined): PlatformEdit {
  const { userEmail, clientType, oldResource, newResource } = row.changeEvent;
  return {
    ...subjectOf(row),
    id: eventIdOf(row),
    at: instantOf(row).toISOString(),
    actor: userEmail || null,
    via: clientType ? (CLIENTS[clientType] ?? inWords(clientType).replace('google ads', 'Google Ads')) : null,
    summary: summaryOf(row.changeEvent, keyword),
    before: fieldsIn(row.changeEvent, oldResource),
    after: fieldsIn(row.changeEvent, newResource),
  };
}

export async function listEdits(
  account: GoogleAccount,
  since: Date,
  until: Date,
  cursor: string | null,
): Promise<Page<PlatformEdit>> {
  const { items, next } = await readEvents(account, since, until, cursor);
  const logged = items.map(
    ({ changeEvent }) => keywordIn(changeEvent.newResource) ?? keywordIn(changeEvent.oldResource),
  );
  const names = items.map(({ changeEvent }) => changeEvent.changeResourceName ?? '');
  // An entry holds only the fields that changed, so that of a pause, a bid or a removal does not say which keyword it was.
  const looked = await keywordsNamed(
    account.api,
    names.filter((_, index) => !logged[index]),
  );
  return { items: items.map((row, index) => toEdit(row, logged[index] ?? looked.get(names[index] ?? ''))), next };
}

export const EDIT_LOG_LAG_MS = 3 * MINUTE;

/** Google's clock and ours may differ by this much. */
const SKEW_MS = MINUTE;

/** Whether the log shows that no value of `set` has been written since. It has no entries for asset groups. */
export async function rulesOut(account: GoogleAccount, target: LiveEntity, set: Fields, since: Date, until: Date) {
  if (target.resources?.assetGroup) return false;
  const { items, next } = await readEvents(account, later(since, -SKEW_MS), later(until, SKEW_MS), null);
  const isLogged = assignmentsOf(target, set).some(({ resourceName, name, value }) =>
    items.some(
      ({ changeEvent }) => changeEvent.changeResourceName === resourceName && changeEvent.newResource[name] === value,
    ),
  );
  return !isLogged && !next;
}
