import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { addDays, dayIn } from '../../../src/domain/days.js';
import type { ProposalSummary } from '../../../src/mcp/proposal-summary.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { creationOf, GOOGLE, updateOf } from '../../support/google.js';
import type { Json } from '../../support/meta.js';
import { linesOfAccount } from './account-lines.js';
import { type EditApp, startEditApp } from './setup.js';

const cleanup = new Cleanup();
let app: EditApp;
beforeAll(async () => {
  app = await startEditApp(cleanup);
}, 120_000);
afterEach(() => expect(app.protoComplaints()).toEqual([]));
afterAll(() => cleanup.run());

const accountLines = () => linesOfAccount(app.google);

async function structureOf(campaign: string) {
  const campaignId = await app.idOf('campaign', campaign);
  return app.agent.call('campaigns_structure', { accountId: GOOGLE.us, campaignId });
}

/** Applies an edit, checks that an undo leaves the whole account as it was, and tells what the edit changed. */
async function editAndUndo(...changes: object[]) {
  const before = await accountLines();
  const proposal = await app.edit(...changes);
  expect(await accountLines()).toEqual(before);
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed', undoAvailable: true });
  const after = await accountLines();
  expect(await app.approve(app.undo(proposal))).toMatchObject({ status: 'landed' });
  expect(await accountLines()).toEqual(before);
  const only = (some: string[], others: string[]) => some.filter((line) => !others.includes(line));
  return { proposal, came: only(after, before), went: only(before, after) };
}

const linesOf = ({ preview }: ProposalSummary) => preview.rows[0]?.changes;
const inDays = (count: number) => addDays(dayIn('America/New_York', app.clock.now()), count);
const holding = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

async function adOf(headline: string) {
  const name = await app.google.nameOf(GOOGLE.us, 'ad_group_ad', headline);
  return { adId: name.replace(/.*~/, ''), field: (path: string) => app.google.field(name, `ad_group_ad.ad.${path}`) };
}

test('a Search campaign, its ad group and its ad are edited together, and undone', async () => {
  const ad = await adOf('Demo Shop official site');
  const [headlines, adGroupId] = [
    await ad.field('responsive_search_ad.headlines'),
    await app.idOf('ad_group', 'Demo shop'),
  ];
  const keywordQuery =
    "SELECT ad_group_criterion.criterion_id FROM ad_group_criterion WHERE ad_group_criterion.keyword.text = 'buy demo shop'";
  await app.google.edit((await app.google.search(GOOGLE.us, keywordQuery))[0].adGroupCriterion.resourceName, {
    cpcBidMicros: '990000',
    urlCustomParameters: [{ key: 'season', value: 'a=b' }],
  });
  const [{ asset }] = await app.google.search(
    GOOGLE.us,
    "SELECT asset.sitelink_asset.link_text FROM campaign_asset WHERE campaign_asset.field_type = 'SITELINK'",
  );
  const { proposal, came, went } = await editAndUndo(
    {
      campaignId: await app.idOf('campaign', 'Brand - Search'),
      set: { name: 'Brand', endDate: inDays(30) },
      add: {
        locations: ['GB'],
        excludedLocations: ['FR'],
        languages: ['fr'],
        callouts: ['Two-year warranty'],
        sitelinks: [{ text: asset.sitelinkAsset.linkText, url: 'https://example.com/moved' }],
        snippets: [{ header: 'Styles', values: ['Trail', 'Road', 'Track'] }],
      },
      remove: { locations: ['CA'], sitelinks: [asset.sitelinkAsset.linkText], negativeKeywords: ['jobs'] },
    },
    {
      adGroupId,
      add: { keywords: ['[demo shop sale]'], callouts: ['Ships today'] },
      remove: { keywords: ['"Buy demo shop"'] },
      pauseKeywords: ['demo shop online'],
    },
    {
      adId: ad.adId,
      set: { path1: 'sale', finalUrl: 'https://example.com/sale', pins: { 'Winter sale is on': 2 } },
      add: { headlines: ['Winter sale is on'] },
      remove: { headlines: [headlines[2].text] },
    },
  );
  expect((await (await app.signIn()).open(proposal.approvalUrl)).html).toMatch(
    /Locations removed.*Canada.*Winter sale is on/s,
  );
  expect(came).toHaveLength(11);
  expect(came).toEqual(
    expect.arrayContaining(
      holding(
        'Constants/2826',
        'Constants/2250',
        'Constants/1002',
        'Two-year warranty',
        'example.com/moved',
        'Track',
        'demo shop sale',
        'Ships today',
        `${inDays(30)} 23:59:59`,
      ),
    ),
  );
  expect(went).toHaveLength(7);
  expect(went).toEqual(expect.arrayContaining(holding('Constants/2124', '"jobs"', '990000', 'a=b')));
  const sent = JSON.parse(came.find((line) => line.includes('Winter sale is on')) ?? '').adGroupAd.ad
    .responsiveSearchAd;
  expect(headlines[0].pinnedField).toBe('HEADLINE_1');
  expect(sent.headlines).toMatchObject([
    ...headlines.toSpliced(2, 1),
    { text: 'Winter sale is on', pinnedField: 'HEADLINE_2' },
  ]);
  expect(linesOf(proposal)).toEqual(
    expect.arrayContaining([
      { on: 'Campaign "Brand - Search"', field: 'Name', before: 'Brand - Search', after: 'Brand' },
      { on: 'Campaign "Brand - Search"', field: 'Locations', after: 'United Kingdom' },
      { on: 'Campaign "Brand - Search"', field: 'Locations removed', before: 'Canada', after: null },
      {
        on: 'Ad group "Demo shop" in "Brand - Search"',
        field: 'Status of demo shop online',
        before: 'active',
        after: 'paused',
      },
    ]),
  );
});

test('Display and Demand Gen ads keep the images and texts that an edit does not name', async () => {
  const [display, demandGen] = [await adOf('Still thinking it over?'), await adOf('Made for the outdoors')];
  const longHeadline = (await display.field('responsive_display_ad.long_headline')).text;
  const { came, went } = await editAndUndo(
    {
      adId: display.adId,
      add: { longHeadlines: ['Come back for ten percent off'] },
      remove: { longHeadlines: [longHeadline] },
    },
    { adId: demandGen.adId, set: { businessName: 'Demo Outdoors' } },
  );
  const replaced = went.map((line) =>
    line.replace(longHeadline, 'Come back for ten percent off').replace(/(?<="businessName":")[^"]+/, 'Demo Outdoors'),
  );
  expect(came).toHaveLength(2);
  expect(came).toEqual(replaced);
});

test("a Performance Max asset group's texts, address, themes and audience are edited, and undone", async () => {
  const assetGroupId = await app.idOf('asset_group', 'Footwear');
  const signals = await app.google.search(
    GOOGLE.us,
    `SELECT asset_group_signal.search_theme.text, asset_group_signal.audience.audience FROM asset_group_signal WHERE asset_group.id = ${assetGroupId}`,
  );
  const [theme, audience] = ['searchTheme', 'audience'].map(
    (key) => signals.find(({ assetGroupSignal }) => assetGroupSignal[key]).assetGroupSignal[key],
  );
  const audienceId = audience.audience.replace(/.*\//, '');
  const other = (await app.google.search(GOOGLE.us, 'SELECT audience.id FROM audience')).find(
    (row) => row.audience.id !== audienceId,
  ).audience.id;
  const { proposal, came, went } = await editAndUndo(
    { campaignId: await app.idOf('campaign', 'All products'), set: { targetRoas: 4 } },
    {
      assetGroupId,
      set: { name: 'Shoes', finalUrl: 'https://example.com/shoes' },
      add: {
        headlines: ['Walk further'],
        descriptions: ['Light and dry.'],
        searchThemes: ['fell running'],
        audiences: [other],
      },
      remove: { headlines: ['Shoes for every path'], searchThemes: [theme.text], audiences: [audienceId] },
    },
  );
  expect(linesOf(proposal)).toContainEqual({
    on: 'Asset group "Footwear" in "All products - Performance Max"',
    field: 'Audiences',
    after: expect.stringMatching(/^[A-Z]/),
  });
  expect([came.length, went.length]).toEqual([6, 5]);
  expect(came).toEqual(
    expect.arrayContaining(
      holding(
        '"targetRoas":4',
        'example.com/shoes',
        'Walk further',
        'Light and dry.',
        'fell running',
        `audiences/${other}`,
      ),
    ),
  );
});

test('a Demand Gen campaign that targets by ad group takes its places there', async () => {
  const [campaignBudget, campaign, adGroup] = ['campaignBudgets/-1', 'campaigns/-2', 'adGroups/-3'].map(
    (name) => `customers/${GOOGLE.us}/${name}`,
  );
  const settings = {
    advertisingChannelType: 'DEMAND_GEN',
    maximizeConversions: {},
    containsEuPoliticalAdvertising: 'DOES_NOT_CONTAIN_EU_POLITICAL_ADVERTISING',
  };
  await app.google.mutate(GOOGLE.us, [
    creationOf('campaignBudget', { resourceName: campaignBudget, amountMicros: '20000000', explicitlyShared: false }),
    creationOf('campaign', { resourceName: campaign, name: 'Feeds', campaignBudget, ...settings }),
    creationOf('adGroup', { resourceName: adGroup, name: 'Scrollers', campaign }),
    creationOf('adGroupCriterion', { adGroup, location: { geoTargetConstant: 'geoTargetConstants/2840' } }),
  ]);
  const moving = { add: { locations: ['GB'] }, remove: { locations: ['US'] } };
  await expect(app.edit({ campaignId: await app.idOf('campaign', 'Feeds'), ...moving })).rejects.toThrow(
    /targets by ad group/,
  );
  const { came, went } = await editAndUndo({ adGroupId: await app.idOf('ad_group', 'Scrollers'), ...moving });
  expect([...came, ...went]).toEqual(holding('Constants/2826', 'Constants/2840'));
});

test('the structure shows an edit and its undo without a sync, also where they reach through a list or from above', async () => {
  const names = ['Outlet - New checkout', 'Generic - Shoes', 'All products'];
  const structures = async () => {
    const all = await Promise.all(names.map(structureOf));
    // Google keeps no order in a list.
    const sorted = (_: string, value: Json) => (typeof value?.[0] === 'string' && value.sort ? value.sort() : value);
    return JSON.parse(JSON.stringify(all, sorted)).map(({ campaigns, adGroups, ads }: Json) => ({
      campaigns,
      adGroups,
      ads,
    }));
  };
  const before = await structures();
  const edit = await app.approve(
    app.edit(
      {
        campaignId: await app.idOf('campaign', 'Outlet - New checkout'),
        set: { finalUrlSuffix: 'utm_source=outlet' },
        add: { locations: ['GB'] },
        remove: { locations: ['CA'] },
      },
      { adGroupId: await app.idOf('ad_group', 'Outlet deals'), pauseKeywords: ['outlet deals online'] },
      { negativeList: 'Not buying', add: { negativeKeywords: ['[museum of shoes]'] } },
      { assetGroupId: await app.idOf('asset_group', 'Accessories'), add: { headlines: ['Pack it all'] } },
    ),
  );
  expect(edit).toMatchObject({ status: 'landed' });
  const [outlet, generic, products] = await structures();
  expect(outlet).toMatchObject({
    campaigns: [{ countries: ['GB', 'US'] }],
    adGroups: [{ keywords: ['"buy outlet deals"', '[outlet deals]'] }],
    ads: [{ urlTags: 'utm_source=outlet' }, { urlTags: 'utm_source=outlet' }],
  });
  expect(generic.campaigns[0].negativeKeywords).toContain('[museum of shoes]');
  expect(products.adGroups.find(({ name }: Json) => name === 'Accessories').headlines).toContain('Pack it all');

  expect(await app.approve(app.undo(edit))).toMatchObject({ status: 'landed' });
  expect(await structures()).toEqual(before);
});

test('bidding for clicks has one name in the structure and in a refusal', async () => {
  const [{ id: campaignId, bidStrategy }] = (await structureOf('Spring launch')).campaigns;
  expect(bidStrategy).toBe('maximize_clicks');
  await expect(app.edit({ campaignId, set: { targetCpa: 10 } })).rejects.toThrow('bids by maximize_clicks,');
});

test('a target is moved within the limit on one change, and never without a person', async () => {
  const campaignId = await app.idOf('campaign', 'Newsletter sign-ups');
  await app.setPolicy({ mode: 'automatic' });
  expect(await app.edit({ campaignId, set: { targetCpa: 14 } })).toMatchObject({ status: 'awaiting_approval' });
  const first = { campaignId: await app.idOf('campaign', 'Partner promo'), set: { targetCpa: 900 } };
  expect(await app.edit(first)).toMatchObject({ status: 'awaiting_approval' });
  await app.setPolicy({ mode: 'ask' });
  expect((await editAndUndo({ campaignId, set: { targetCpa: 18.5 } })).came).toEqual(
    holding('"targetCpaMicros":"18500000"'),
  );
  for (const targetCpa of [30, 0])
    expect(await app.edit({ campaignId, set: { targetCpa } })).toMatchObject({
      status: 'blocked',
      reasons: [{ code: 'change_too_large' }],
    });
});

test('every fault comes at once, each by its path', async () => {
  const { adId } = await adOf('Trail shoes that last');
  const refusal = await app
    .edit(
      {
        adId,
        add: { headlines: ['Fine', 'x'.repeat(31)], keywords: ['boots'] },
        remove: { descriptions: ['No such text'] },
        set: { name: 'Ad' },
      },
      {
        campaignId: await app.idOf('campaign', 'Generic - Shoes'),
        set: { targetCpa: 10, endDate: inDays(-1), startDate: inDays(3) },
        add: { languages: ['xx'], negativeKeywords: ['ok', '50% off'] },
        remove: { locations: ['US', 'CA'] },
      },
      { assetGroupId: await app.idOf('asset_group', 'Accessories'), add: { longHeadlines: [...'abcde'] } },
      { campaignId: '404', set: { name: 'Gone' } },
      { campaignId: await app.idOf('campaign', 'Remarketing'), add: { negativeKeywords: ['free'] } },
      { adId, set: { path1: 'again' } },
      { set: { name: 'Nothing' } },
    )
    .catch((error) => error.message as string);
  expect(
    String(refusal)
      .match(/changes\[\d\][\w.[\]]*(?=:)/g)
      ?.sort(),
  ).toEqual([
    'changes[0].add.headlines[1]',
    'changes[0].add.keywords',
    'changes[0].remove.descriptions[0]',
    'changes[0].set.name',
    'changes[1].add.languages[0]',
    'changes[1].add.negativeKeywords[1]',
    'changes[1].remove.locations',
    'changes[1].set.endDate',
    'changes[1].set.startDate',
    'changes[1].set.targetCpa',
    'changes[2].add.longHeadlines',
    'changes[3].campaignId',
    'changes[4].add.negativeKeywords',
    'changes[5].adId',
    'changes[6]',
  ]);
});

test("Google's own refusal is told by the path of what it blames", async () => {
  const campaignId = await app.idOf('campaign', 'Bestsellers');
  const { adId } = await adOf('Trail shoes that last');
  await expect(
    app.edit({ campaignId, set: { name: 'Fine' } }, { adId, add: { headlines: ['Buy now!!'] } }),
  ).rejects.toThrow(/changes\[1\]: Google Ads said: .*POLICY_FINDING/);
  await expect(app.edit({ campaignId, set: { name: 'Top sellers' } })).rejects.toThrow(
    /changes\[0\]\.set\.name: .*DUPLICATE_CAMPAIGN_NAME/,
  );
  await expect(
    app.edit({ campaignId, set: { name: 'Bestsellers' }, add: { negativeKeywords: ['Free'] } }),
  ).rejects.toThrow(/^no_change/);
});

test('one change that has gone bad since the proposal applies none', async () => {
  const [adGroupId, campaignId] = [
    await app.idOf('ad_group', 'Backpacks'),
    await app.idOf('campaign', 'Generic - Bags'),
  ];
  const proposal = await app.edit(
    { adGroupId, add: { keywords: ['day packs'] } },
    { campaignId, set: { name: 'Bags' } },
  );
  await app.google.edit(await app.google.nameOf(GOOGLE.us, 'campaign', 'Evergreen - Hero'), { name: 'Bags' });
  const before = await accountLines();
  expect(await app.approve(proposal)).toMatchObject({
    status: 'failed',
    reasons: [{ message: expect.stringMatching(/changes\[1\]\.set\.name: .*DUPLICATE/) }],
  });
  expect(await accountLines()).toEqual(before);
});

test("a colleague's edit is never overwritten, by the change or by its undo, and one elsewhere is no obstacle", async () => {
  const ad = await adOf('Stay dry all day');
  const colleagueAdds = async (text: string) => {
    const headlines = [
      ...(await ad.field('responsive_search_ad.headlines')).map(({ text }: Json) => ({ text })),
      { text },
    ];
    const update = { resourceName: `customers/${GOOGLE.us}/ads/${ad.adId}`, responsiveSearchAd: { headlines } };
    await app.google.mutate(GOOGLE.us, [{ adOperation: { update, updateMask: 'responsiveSearchAd.headlines' } }]);
  };
  const change = { adId: ad.adId, add: { headlines: ['Ours'] } };
  const overtaken = await app.edit(change);
  await colleagueAdds('Theirs');
  expect(await app.approve(overtaken)).toMatchObject({ status: 'blocked', reasons: [{ code: 'drift' }] });

  const adGroup = await app.google.nameOf(GOOGLE.us, 'ad_group', 'Rain jackets');
  const proposal = await app.edit(change, { adGroupId: adGroup.replace(/.*\//, ''), add: { keywords: ['cagoules'] } });
  await app.google.mutate(GOOGLE.us, [
    creationOf('adGroupCriterion', { adGroup, keyword: { text: 'anoraks', matchType: 'BROAD' } }),
    updateOf(adGroup, { name: 'Rainwear' }),
  ]);
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed' });
  await colleagueAdds('Later');
  await expect(app.undo(proposal)).rejects.toThrow(/^changed_since/);
});

test('an edit whose reply is dropped is applied once, and is in the history once', async () => {
  const adGroupId = await app.idOf('ad_group', 'Hiking tips');
  const campaignId = await app.idOf('campaign', 'Newsletter sign-ups');
  const proposal = await app.edit(
    { campaignId, add: { callouts: ['No spam'] } },
    { adGroupId, add: { keywords: ['trail maps'] } },
  );
  await app.google.inject({ kind: 'drop_reply', path: 'googleAds:mutate', skip: 1 });
  expect(await app.approve(proposal)).toMatchObject({ status: 'landed' });
  expect((await accountLines()).filter((line) => line.includes('trail maps'))).toHaveLength(1);
  await app.sync();
  const { changes } = await app.agent.call('changes_history', { accountIds: [GOOGLE.us], entityId: adGroupId });
  expect(changes).toMatchObject([{ source: 'countersign', change: expect.stringContaining('trail maps') }]);
});
