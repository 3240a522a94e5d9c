import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FIELDS } from '../../../src/sandbox/google-ads/gaql/plan.js';
import { MUTABLE } from '../../../src/sandbox/google-ads/mutate/mutable.js';
import { ENUMS } from '../../../src/sandbox/google-ads/vocabulary/enums.js';
import { RESOURCE_FIELDS } from '../../../src/sandbox/google-ads/vocabulary/fields.js';
import { camel, enumValues } from '../../../src/sandbox/google-ads/vocabulary/schema.js';
import { testCleanup } from '../../support/app.js';
import { GOOGLE } from '../../support/google.js';
import { checkBody, checkMask, checkQuery, protoEnum, protoField } from '../../support/google-protos.js';
import { experimentOn, startGoogle } from './rig.js';

test('every field has the name, type and repetition that the protos give it', () => {
  const theirs = [...FIELDS.keys()].map((name) => {
    const field = protoField(name);
    return [name, field?.message ? 'message' : field?.type, field?.isList];
  });
  expect(
    [...FIELDS.values()].map(({ name, type, isList }) => [name, type === 'date' ? 'string' : type, isList]),
  ).toEqual(theirs);
});

test('an update can change just the fields that the protos let it', () => {
  const fields = [...FIELDS.values()].filter(({ owner }) => owner in MUTABLE);
  const isFixed = (name: string) =>
    protoField(name.replace(/^\w+\./, ''), camel(`_${name.split('.')[0]}`))?.behaviours.some((one) =>
      /IMMUTABLE|OUTPUT_ONLY/.test(one),
    );
  expect(fields.filter((field) => field.isFixed !== isFixed(field.name)).map(({ name }) => name)).toEqual([]);
});

test('every enum has the values of the protos', () => {
  for (const name of Object.keys(ENUMS))
    expect(new Set(enumValues(name)), name).toEqual(new Set([...protoEnum(name), 'UNKNOWN']));
});

test('every error code in the source is one of the protos', () => {
  const folder = 'src/sandbox/google-ads';
  const codes = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/^(vocabulary|seed)/.test(file))
    .flatMap((file) => [...readFileSync(`${folder}/${file}`, 'utf8').matchAll(/'(\w+Error)\.([A-Z_]+)'/g)]);
  expect(codes.length).toBeGreaterThan(30);
  expect(codes.flatMap(([, family = '', code]) => checkBody('ErrorCode', { [family]: code }))).toEqual([]);
});

test('every resource has rows, and all their fields are written as the protos say', async () => {
  const { google } = await startGoogle(testCleanup());
  await google.mutate(GOOGLE.us, experimentOn(await google.nameOf(GOOGLE.us, 'campaign', 'Brand')));
  for (const type of Object.keys(RESOURCE_FIELDS)) {
    const fields = [...FIELDS.values()].filter(({ owner }) => owner === type).map(({ name }) => name);
    const rest = type === 'change_event' ? 'WHERE change_event.change_date_time DURING LAST_7_DAYS LIMIT 10' : '';
    const rows = await google.search(GOOGLE.us, `SELECT ${fields.join()} FROM ${type} ${rest}`);
    expect(rows[0]?.[camel(type)].resourceName, type).toMatch(/^(customers\/2000000001|\w+Constants\/\w+$)/);
  }
  const metrics = [...FIELDS.keys()].filter((name) => name.startsWith('metrics.'));
  const given = (await google.search(GOOGLE.us, `SELECT ${metrics.join()} FROM campaign`)).flatMap((row) =>
    Object.keys(row.metrics),
  );
  expect(new Set(given).size).toBe(metrics.length);
});

test('the walker finds what is wrong with a body, a mask and a query', () => {
  const body = (update: object, updateMask = 'amountMicros') => ({
    mutateOperations: [{ campaignBudgetOperation: { update, updateMask } }],
  });
  const complaints = (json: object) => checkBody('MutateGoogleAdsRequest', json).join();
  expect(complaints(body({ resourceName: 'x', amountMicros: '5' }))).toBe('');
  expect(complaints(body({ amountMicros: 5 }))).toMatch(/is no int64/);
  expect(complaints(body({ amount_micros: '5' }))).toMatch(/no such field/);
  expect(complaints(body({ deliveryMethod: 'FAST' }))).toMatch(/is no BudgetDeliveryMethod/);
  expect(complaints(body({}, 'period'))).toMatch(/IMMUTABLE/);
  expect(complaints({ mutateOperations: [{ campaignOperation: { remove: 'x', create: {} } }] })).toMatch(
    /more than one operation/,
  );
  expect(checkMask('Campaign', 'name,networkSettings,primaryStatus,startDate')).toHaveLength(3);
  expect(checkMask('AdGroupAd', 'ad.finalUrls')).toEqual(['mask ad.finalUrls: IMMUTABLE']);
  expect(
    checkQuery(
      "SELECT campaign.id FROM campaign WHERE campaign.name = 'a.b \\' c.d' AND campaign.status IN ('PAUSED', ENABLED)",
    ),
  ).toEqual([]);
  expect(checkQuery("SELECT campaign.start_date FROM campaigns WHERE campaign.status != 'ACTIVE'")).toEqual([
    'FROM campaigns: no such resource',
    'campaign.start_date: no such field',
    'campaign.status: no value ACTIVE',
  ]);
});
