import { present } from '../../../domain/collections.js';
import type { ResourceType } from '../vocabulary/fields.js';
import { camel, type Data, idsIn } from '../vocabulary/schema.js';
import { image } from './creatives.js';
import type { Seeded, Seeder } from './seeder.js';

const sitelink = (linkText: string, path: string) => ({
  type: 'SITELINK',
  finalUrls: [`https://shop.example.com/${path}`],
  sitelinkAsset: { linkText, description1: 'Tested on the trail', description2: 'Free returns for 30 days' },
});

const callout = (calloutText: string) => ({ type: 'CALLOUT', calloutAsset: { calloutText } });

const SNIPPET = {
  type: 'STRUCTURED_SNIPPET',
  structuredSnippetAsset: { header: 'Types', values: ['Boots', 'Jackets', 'Backpacks'] },
};

const VIDEO = {
  type: 'YOUTUBE_VIDEO',
  youtubeVideoAsset: { youtubeVideoId: 'DemoShop001', youtubeVideoTitle: 'A day on the trail' },
};

function seedAudiences(seeder: Seeder): Seeded[] {
  seeder.add('custom_audience', 'customAudiences', {
    name: 'Searched for hiking gear',
    type: 'SEARCH',
    status: 'ENABLED',
  });
  const segments = {
    'Past visitors': { userList: { userList: seeder.all('user_list')[0]?.resourceName } },
    'Outdoor shoppers': { userInterest: { userInterestCategory: `${seeder.account.name}/userInterests/80401` } },
  };
  return Object.entries(segments).map(([name, segment]) =>
    seeder.add('audience', 'audiences', {
      name,
      status: 'ENABLED',
      scope: 'CUSTOMER',
      dimensions: [{ audienceSegments: { segments: [segment] } }],
    }),
  );
}

/** Extensions and a label on the first campaign, signals on the first asset group, and media that nothing uses yet. */
export function seedAttachments(seeder: Seeder): void {
  const first = (type: ResourceType) => present(seeder.all(type)[0], type);
  const asset = (content: Data) => seeder.add('asset', 'assets', { source: 'ADVERTISER', ...content });
  const link = (type: ResourceType, fields: Record<string, string>, rest?: Data) =>
    seeder.put(type, `${camel(type)}s/${Object.values(fields).map(idsIn).join('~')}`, { ...fields, ...rest });
  const extend = (owner: 'customer' | 'campaign' | 'ad_group', content: Data & { type: string }) => {
    const above: Record<string, string> = owner === 'customer' ? {} : { [camel(owner)]: first(owner).resourceName };
    const fields = { ...above, asset: asset(content).resourceName, fieldType: content.type };
    link(`${owner}_asset`, fields, { status: 'ENABLED', source: 'ADVERTISER' });
  };
  extend('customer', callout('Two-year warranty'));
  for (const content of [
    sitelink('Trail shoes', 'trail-shoes'),
    sitelink('Rain jackets', 'rain-jackets'),
    callout('Free delivery'),
    SNIPPET,
  ])
    extend('campaign', content);
  extend('ad_group', callout('Official shop'));

  const label = seeder.add('label', 'labels', { name: 'Always on', status: 'ENABLED' }).resourceName;
  const keyword = seeder.all('ad_group_criterion').find((one) => one.keyword);
  for (const owner of ['campaign', 'ad_group', 'ad_group_ad', 'ad_group_criterion'] as const) {
    const labelled = (owner === 'ad_group_criterion' && keyword) || first(owner);
    link(`${owner}_label`, { [camel(owner)]: labelled.resourceName, label });
  }

  const [audience] = seedAudiences(seeder);
  const group = first('asset_group');
  const themes = ['trail shoes', 'hiking footwear'].map((text) => ({ searchTheme: { text } }));
  for (const signal of [{ audience: { audience: audience?.resourceName } }, ...themes])
    seeder.put('asset_group_signal', `assetGroupSignals/${group.id}~${seeder.account.newId()}`, {
      assetGroup: group.resourceName,
      approvalStatus: 'APPROVED',
      ...signal,
    });

  asset(VIDEO);
  image(seeder, 'On the ridge', 960, 1200);
  image(seeder, 'Demo Shop wordmark', 1200, 300);
}
