import { expect, test } from 'vitest';
import { DAY } from '../../../src/domain/time.js';
import type { SandboxOptions } from '../../../src/sandbox/server.js';
import { testCleanup } from '../../support/app.js';
import { GOOGLE, removalOf, updateOf } from '../../support/google.js';
import { scratchDirectory } from '../../support/servers.js';
import { outcome, startGoogle } from './rig.js';

const { us } = GOOGLE;
const PAUSE = { status: 'PAUSED' };
const TEMPORARY = `customers/${us}/campaignBudgets/-1`;
const newBudget = (fields: object) => ({
  campaignBudgetOperation: { create: { resourceName: TEMPORARY, amountMicros: '9000000', ...fields } },
});

async function start(options?: SandboxOptions) {
  const rig = await startGoogle(testCleanup(), options);
  const { google } = rig;
  return {
    ...rig,
    campaign: await google.nameOf(us, 'campaign', 'Top sellers'),
    budget: await google.nameOf(us, 'campaign_budget', 'Top sellers'),
    group: await google.nameOf(us, 'ad_group', 'Demo shop'),
    ad: await google.nameOf(us, 'ad_group_ad', 'Demo Shop official'),
    assetGroup: await google.nameOf(us, 'asset_group', 'Footwear'),
    send: (mutateOperations: object[], rest = {}, customer = us) =>
      google.request(`customers/${customer}/googleAds:mutate`, { mutateOperations, ...rest }),
    history: () =>
      google.search(
        us,
        `SELECT change_event.change_date_time, change_event.user_email, change_event.client_type, change_event.changed_fields, change_event.old_resource,
           change_event.new_resource, change_event.change_resource_type, change_event.resource_change_operation, campaign.name
         FROM change_event WHERE change_event.change_date_time DURING TODAY LIMIT 100`,
      ),
  };
}

test('one request changes several resources, and only what its masks name', async () => {
  const { google, campaign, budget, group, ad, assetGroup } = await start();
  const reply = await google.mutate(us, [
    updateOf(campaign, { ...PAUSE, name: 'Not in the mask' }, 'status,finalUrlSuffix'),
    updateOf(budget, { amountMicros: 80_000_000 }),
    updateOf(group, { name: 'Brand terms', cpcBidMicros: '1500000' }),
    updateOf(ad, PAUSE),
    removalOf(assetGroup),
  ]);
  expect(reply).toEqual({
    mutateOperationResponses: [
      { campaignResult: { resourceName: campaign } },
      { campaignBudgetResult: { resourceName: budget } },
      { adGroupResult: { resourceName: group } },
      { adGroupAdResult: { resourceName: ad } },
      { assetGroupResult: { resourceName: assetGroup } },
    ],
  });
  expect(await google.field(campaign, 'campaign.name')).toBe('Top sellers');
  expect(await google.field(campaign, 'campaign.final_url_suffix')).toBeUndefined();
  expect(await google.field(campaign, 'campaign.primary_status_reasons')).toEqual(['CAMPAIGN_PAUSED']);
  expect(await google.field(budget, 'campaign_budget.amount_micros')).toBe('80000000');
  expect(await google.field(group, 'ad_group.effective_cpc_bid_micros')).toBe('1500000');
  expect(await google.field(ad, 'ad_group_ad.primary_status')).toBe('PAUSED');
  expect(await google.field(assetGroup, 'asset_group.status')).toBe('REMOVED');
  expect(await google.writes()).toHaveLength(5);
  expect(await google.writes({ type: 'campaign_budget' })).toMatchObject([
    { op: 'update', customerId: us, resourceName: budget, params: { amountMicros: '80000000' } },
  ]);
});

test('a bidding target moves the campaign to its scheme', async () => {
  const { google, campaign } = await start();
  const reply = await google.mutate(us, [updateOf(campaign, { maximizeConversionValue: { targetRoas: 4 } })], {
    responseContentType: 'MUTABLE_RESOURCE',
  });
  expect(reply.mutateOperationResponses[0].campaignResult.campaign.maximizeConversionValue).toEqual({ targetRoas: 4 });
  expect(await google.field(campaign, 'campaign.bidding_strategy_type')).toBe('MAXIMIZE_CONVERSION_VALUE');
});

test('a new budget is shared unless told otherwise, can be used under its temporary name, and keeps its id', async () => {
  const directory = await scratchDirectory(testCleanup());
  const { google, campaign, budget, close } = await start({ directory });
  const reply = await google.mutate(us, [
    newBudget({ name: 'New' }),
    updateOf(campaign, { campaignBudget: TEMPORARY }),
    removalOf(budget),
  ]);
  const { resourceName } = reply.mutateOperationResponses[0].campaignBudgetResult;
  expect(await google.field(campaign, 'campaign.campaign_budget')).toBe(resourceName);
  expect(await google.field(resourceName, 'campaign_budget.explicitly_shared')).toBe(true);
  expect(await google.field(resourceName, 'campaign_budget.reference_count')).toBe('1');
  await close();
  const restarted = await start({ directory });
  await restarted.google.mutate(us, [newBudget({ name: 'Newer' })]);
  expect(await restarted.google.field(resourceName, 'campaign_budget.name')).toBe('New');
  expect((await restarted.history()).map((row) => row.changeEvent.resourceChangeOperation)).toEqual([
    'CREATE',
    'UPDATE',
    'REMOVE',
    'CREATE',
  ]);
});

test('a total budget is spread over its run, needs an end date, and has no daily amount', async () => {
  const { google, send } = await start();
  const campaign = await google.nameOf(GOOGLE.france, 'campaign', 'Winter sale');
  const budget = await google.nameOf(GOOGLE.france, 'campaign_budget', 'Winter sale');
  const [row] = await google.search(
    GOOGLE.france,
    "SELECT campaign.end_date_time, campaign_budget.total_amount_micros, metrics.cost_micros FROM campaign WHERE campaign.name = 'Winter sale'",
  );
  expect(row).toMatchObject({
    campaign: { endDateTime: '2027-02-11 23:59:59' },
    campaignBudget: { totalAmountMicros: '6000000000' },
  });
  expect(row.metrics.costMicros / 6e9).toBeGreaterThan(0.5);
  expect(row.metrics.costMicros / 6e9).toBeLessThan(91 / 120);
  const change = async (operation: object) => outcome(await send([operation], {}, GOOGLE.france));
  expect(await change(updateOf(budget, { amountMicros: '50000000' }))).toMatch(/MUST_BE_UNSET_FOR_CUSTOM/);
  expect(await change(updateOf(budget, { totalAmountMicros: '7000000001' }))).toMatch(/NON_MULTIPLE/);
  expect(await change(updateOf(campaign, {}, 'endDateTime'))).toMatch(/END_DATE_TIME_REQUIRED/);
  expect(await change(updateOf(budget, { totalAmountMicros: '7000000000' }))).toBe('200');
});

test('a campaign ends after its last day', async () => {
  const { google, time, campaign } = await start();
  await google.edit(campaign, { endDateTime: '2027-01-14 23:59:59' });
  time.ms += 3 * DAY;
  expect(await google.field(campaign, 'campaign.primary_status')).toBe('ENDED');
  const rows = await google.search(
    us,
    `SELECT segments.date, metrics.clicks FROM campaign WHERE campaign.name = 'Top sellers' AND segments.date DURING THIS_MONTH`,
  );
  expect(rows.at(-1).segments.date).toBe('2027-01-14');
});

test('one bad operation fails the request whole, unless partial failure is asked for', async () => {
  const { google, campaign, budget, send } = await start();
  const operations = [updateOf(campaign, PAUSE), updateOf(budget, { amountMicros: '80000001' })];
  const errors = [
    {
      errorCode: { campaignBudgetError: 'NON_MULTIPLE_OF_MINIMUM_CURRENCY_UNIT' },
      location: {
        fieldPathElements: [
          { fieldName: 'mutate_operations', index: 1 },
          { fieldName: 'campaign_budget_operation' },
          { fieldName: 'update' },
          { fieldName: 'amount_micros' },
        ],
      },
    },
  ];
  expect((await send(operations)).body.error).toMatchObject({
    code: 400,
    status: 'INVALID_ARGUMENT',
    details: [{ errors }],
  });
  expect((await send(operations, { validateOnly: true })).status).toBe(400);
  expect((await send(operations.slice(0, 1), { validateOnly: true })).body).toEqual({});
  expect(await google.writes()).toEqual([]);
  expect(await google.field(campaign, 'campaign.status')).toBe('ENABLED');

  const { status, body } = await send(operations, { partialFailure: true });
  expect([status, body.mutateOperationResponses]).toEqual([200, [{ campaignResult: { resourceName: campaign } }, {}]]);
  expect(body.partialFailureError).toMatchObject({ code: 3, details: [{ errors }] });
  expect(await google.writes()).toMatchObject([{ type: 'campaign' }]);
});

test('refuses what Google refuses', async () => {
  const { google, campaign, budget, group, ad, assetGroup, send } = await start();
  const named = (type: Parameters<typeof google.nameOf>[1], name: string) => google.nameOf(us, type, name);
  const REMOVED = 'contextError.OPERATION_NOT_PERMITTED_FOR_REMOVED_RESOURCE';
  const cases: [string, ...object[]][] = [
    ['requestError.REQUIRED_FIELD_MISSING'],
    ['requestError.OPERATION_REQUIRED', { campaignOperation: {} }],
    ['requestError.RESOURCE_NAME_MALFORMED', updateOf(ad.replace(/\d+~/, ''), PAUSE)],
    ['requestError.INVALID_CUSTOMER_ID', updateOf(await google.nameOf(GOOGLE.france, 'campaign', 'Brand'), PAUSE)],
    ['requestError.INVALID_ENUM_VALUE', updateOf(campaign, { status: 'REMOVED' })],
    ['mutateError.RESOURCE_NOT_FOUND', updateOf(`${campaign}0`, PAUSE)],
    ['mutateError.ID_EXISTS_IN_MULTIPLE_MUTATES', updateOf(campaign, PAUSE), updateOf(campaign, { name: 'Twice' })],
    ['fieldMaskError.FIELD_MASK_MISSING', updateOf(campaign, PAUSE, '')],
    ['fieldMaskError.FIELD_NOT_FOUND', updateOf(campaign, PAUSE, 'state')],
    ['fieldMaskError.FIELD_HAS_SUBFIELDS', updateOf(campaign, PAUSE, 'networkSettings')],
    ['fieldError.IMMUTABLE_FIELD', updateOf(campaign, { advertisingChannelType: 'DISPLAY' })],
    ['fieldError.IMMUTABLE_FIELD', updateOf(ad, { ad: { name: 'Renamed' } })],
    [
      'campaignError.CANNOT_MODIFY_START_DATE_IF_ALREADY_STARTED',
      updateOf(campaign, { startDateTime: '2027-02-01 00:00:00' }),
    ],
    ['campaignError.CANNOT_SET_DATE_TO_PAST', updateOf(campaign, { endDateTime: '2027-01-12 23:59:59' })],
    ['dateError.INVALID_STRING_DATE_TIME_SECONDS', updateOf(campaign, { endDateTime: '2027-02-30 23:59:59' })],
    ['mutateError.RESOURCE_NOT_FOUND', updateOf(campaign, { biddingStrategy: campaign })],
    [
      'mutateError.RESOURCE_NOT_FOUND',
      updateOf(campaign, { campaignBudget: TEMPORARY }),
      newBudget({ name: 'Too late' }),
    ],
    ['newResourceCreationError.DUPLICATE_TEMP_IDS', newBudget({ name: 'One' }), newBudget({ name: 'Two' })],
    ['fieldError.REQUIRED', newBudget({})],
    ['fieldError.REQUIRED', { campaignOperation: { create: { name: 'New' } } }],
    ['fieldError.REQUIRED', updateOf(group, { name: ' ' })],
    ['campaignError.DUPLICATE_CAMPAIGN_NAME', updateOf(campaign, { name: 'Spring launch' })],
    ['adGroupError.DUPLICATE_ADGROUP_NAME', updateOf(group, { name: 'Demo shop reviews' })],
    ['assetGroupError.DUPLICATE_NAME', updateOf(assetGroup, { name: 'Accessories' })],
    [
      'assetGroupError.CANNOT_REMOVE_ALL_ASSET_GROUPS_FROM_CAMPAIGN',
      removalOf(assetGroup),
      removalOf(await named('asset_group', 'Accessories')),
    ],
    ['biddingError.BID_TOO_MANY_FRACTIONAL_DIGITS', updateOf(group, { cpcBidMicros: '1234567' })],
    ['campaignBudgetError.NEGATIVE_MONEY_AMOUNT', updateOf(budget, { amountMicros: '-10000' })],
    ['campaignBudgetError.CAMPAIGN_BUDGET_IN_USE', removalOf(budget)],
    [
      'campaignBudgetError.TOTAL_BUDGET_AMOUNT_MUST_BE_UNSET_FOR_BUDGET_PERIOD_DAILY',
      updateOf(budget, { totalAmountMicros: '10000' }),
    ],
    [
      'campaignBudgetError.BUDGET_BELOW_PER_DAY_MINIMUM',
      updateOf(await named('campaign_budget', 'Discovery'), { amountMicros: '4000000' }),
    ],
    [
      'campaignBudgetError.CANNOT_UPDATE_CAMPAIGN_BUDGET_TO_IMPLICITLY_SHARED',
      updateOf(await named('campaign_budget', 'Generic'), { explicitlyShared: false }),
    ],
    [REMOVED, updateOf(await named('campaign', 'Clearance'), { status: 'ENABLED' })],
    [REMOVED, updateOf(await named('ad_group', 'Clearance'), PAUSE)],
    ['', updateOf(campaign, { dailyBudget: '1' })],
    ['', updateOf(campaign, { status: 'ACTIVE' })],
    ['', updateOf(budget, { amountMicros: '1.5' })],
  ];
  for (const [code, ...operations] of cases)
    expect(outcome(await send(operations)), JSON.stringify(operations)).toBe(`400 ${code}`.trim());

  const yen = await google.nameOf(GOOGLE.japan, 'campaign_budget', 'Brand');
  expect(outcome(await send([updateOf(yen, { amountMicros: '7000500000' })], {}, GOOGLE.japan))).toMatch(
    /NON_MULTIPLE/,
  );
  expect(await google.writes()).toEqual([]);
  expect(outcome(await send([updateOf(campaign, { name: 'Clearance' }), updateOf(group, { name: 'Backpacks' })]))).toBe(
    '200',
  );
});

test('the change history tells who changed what, and has nothing of asset groups or of values that stayed', async () => {
  const { google, campaign, budget, ad, assetGroup, history } = await start();
  await google.mutate(us, [
    updateOf(budget, { amountMicros: '80000000' }),
    updateOf(assetGroup, PAUSE),
    updateOf(campaign, { status: 'ENABLED' }),
  ]);
  await google.edit(ad, PAUSE, 'editor@example.com');
  const [ours, theirs, ...others] = await history();
  expect(ours).toMatchObject({ campaign: { name: 'Top sellers' } });
  expect(ours.changeEvent).toEqual({
    resourceName: expect.stringMatching(`/changeEvents/${Date.parse('2027-01-13T17:00:00Z')}000~\\d+~0$`),
    changeDateTime: '2027-01-13 12:00:00.000000',
    changeResourceType: 'CAMPAIGN_BUDGET',
    resourceChangeOperation: 'UPDATE',
    clientType: 'GOOGLE_ADS_API',
    userEmail: 'advertiser@example.com',
    changedFields: 'amountMicros',
    oldResource: { campaignBudget: { amountMicros: '70000000' } },
    newResource: { campaignBudget: { amountMicros: '80000000' } },
  });
  expect(theirs).toMatchObject({
    campaign: { name: 'Brand - Search' },
    changeEvent: {
      clientType: 'GOOGLE_ADS_WEB_CLIENT',
      userEmail: 'editor@example.com',
      newResource: { adGroupAd: PAUSE },
    },
  });
  expect(others).toEqual([]);
});

test('delivery follows a budget and a status from the next day, and the past stays as it was', async () => {
  const { google, time, campaign, budget } = await start();
  await google.edit(budget, { amountMicros: '140000000' });
  time.ms += 2 * DAY;
  await google.edit(campaign, PAUSE);
  time.ms += 3 * DAY;
  const rows = await google.search(
    us,
    `SELECT segments.date, metrics.cost_micros FROM campaign WHERE campaign.name = 'Top sellers' AND segments.date DURING LAST_7_DAYS`,
  );
  expect(rows.map((row) => `${row.segments.date.slice(8)}: ${row.metrics.costMicros / 1e6}`)).toEqual([
    '11: 70',
    '12: 70',
    '13: 70',
    '14: 140',
    '15: 140',
  ]);
});

test('reads and the history lag behind a write by readLagMs, and later writes do not', async () => {
  const { google, time, campaign, history, send } = await start({ readLagMs: 5000 });
  await google.mutate(us, [removalOf(campaign)]);
  expect([await google.field(campaign, 'campaign.status'), await history()]).toEqual(['ENABLED', []]);
  expect(outcome(await send([updateOf(campaign, PAUSE)]))).toMatch(/REMOVED_RESOURCE/);
  time.ms += 5000;
  expect(await google.field(campaign, 'campaign.status')).toBe('REMOVED');
  expect(await history()).toHaveLength(1);
});

test('a restart keeps the writes, the history and the past results', async () => {
  const directory = await scratchDirectory(testCleanup());
  const query =
    "SELECT campaign.status, segments.date, metrics.clicks FROM campaign WHERE segments.date BETWEEN '2026-10-01' AND '2026-10-20'";
  const first = await start({ directory });
  await first.google.edit(first.campaign, PAUSE);
  const stateOf = async ({ google, history }: typeof first) => [
    await google.search(us, query),
    await google.writes(),
    await history(),
  ];
  const before = await stateOf(first);
  await first.close();
  expect(await stateOf(await start({ directory }))).toEqual(before);
  const later = await start({ directory, clock: { now: () => new Date('2027-03-01') } });
  expect(await later.google.search(us, query)).toEqual(before[0]);
});

test('injected faults are answered as Google would', async () => {
  const { google, campaign, send } = await start();
  const pause = () => send([updateOf(campaign, PAUSE)]);
  await google.inject({ kind: 'throttle', delayMs: 90_000 });
  expect((await pause()).body.error).toMatchObject({
    code: 429,
    details: [{ errors: [{ details: { quotaErrorDetails: { retryDelay: '90s' } } }] }],
  });
  const answers = {
    revoked_token: '401',
    transient: '500 internalError.TRANSIENT_ERROR',
    refusal: '400 fieldError.INVALID_VALUE',
  };
  for (const [kind, answer] of Object.entries(answers)) {
    await google.inject({ kind: kind as keyof typeof answers });
    expect(outcome(await pause())).toBe(answer);
  }
  await google.inject({ kind: 'too_much_data' });
  expect((await google.request(`customers/${us}/googleAds:searchStream`, {})).body).toMatchObject([
    { error: { code: 400 } },
  ]);
  expect(await google.writes()).toEqual([]);
  await google.inject({ kind: 'drop_reply', path: 'googleAds:mutate' });
  await expect(pause()).rejects.toThrow();
  expect(await google.writes()).toHaveLength(1);
});
