import type { z } from 'zod';
import type { faultShape } from '../../src/sandbox/faults.js';
import { Customers } from '../../src/sandbox/google-ads/customers.js';
import { EDITOR_HEADER } from '../../src/sandbox/google-ads/service.js';
import { camel } from '../../src/sandbox/google-ads/vocabulary/schema.js';
import type { Write } from '../../src/sandbox/google-ads/world.js';
import type { Json } from './meta.js';

/** The first three accounts. The first has the seeded stories, and the last needs no manager. */
export const GOOGLE = { us: '2000000001', france: '2000000002', japan: '2000000003' };
export const GOOGLE_MANAGERS = { us: '9000000001', france: '9000000002' };

const EVERY_CUSTOMER = new Customers(1000);
const OPERATIONS: Record<string, string> = {
  campaigns: 'campaignOperation',
  campaignBudgets: 'campaignBudgetOperation',
  campaignCriteria: 'campaignCriterionOperation',
  adGroups: 'adGroupOperation',
  adGroupAds: 'adGroupAdOperation',
  adGroupCriteria: 'adGroupCriterionOperation',
  assetGroups: 'assetGroupOperation',
  assetGroupAssets: 'assetGroupAssetOperation',
  assetGroupSignals: 'assetGroupSignalOperation',
  ads: 'adOperation',
  assets: 'assetOperation',
  campaignAssets: 'campaignAssetOperation',
  campaignLabels: 'campaignLabelOperation',
  campaignSharedSets: 'campaignSharedSetOperation',
  sharedCriteria: 'sharedCriterionOperation',
  sharedSets: 'sharedSetOperation',
};

type Named = 'campaign' | 'campaign_budget' | 'ad_group' | 'asset_group' | 'ad_group_ad';

const operationOn = (resourceName: string, operation: object) => ({
  [OPERATIONS[resourceName.split('/')[2] ?? ''] ?? '']: operation,
});

const leaves = (fields: object): string[] =>
  Object.entries(fields).flatMap(([key, value]) =>
    value?.constructor === Object ? leaves(value).map((leaf) => `${key}.${leaf}`) : key,
  );

export const updateOf = (resourceName: string, fields: object, updateMask = leaves(fields).join()) =>
  operationOn(resourceName, { update: { resourceName, ...fields }, updateMask });

/** `type` is such as `adGroupAd`. */
export const creationOf = (type: string, create: object) => ({ [`${type}Operation`]: { create } });

export const removalOf = (resourceName: string) => operationOn(resourceName, { remove: resourceName });

/** The simulated Google Ads, as a colleague or a tester reaches it: never through our adapter. */
export class GoogleSide {
  constructor(readonly url: string) {}

  /** A GET without a body. Sends the token and the customer's manager, unless `headers` replaces them or gives undefined. */
  async request(path: string, body?: object, headers: Record<string, string | undefined> = {}) {
    const manager = EVERY_CUSTOMER.get(path.split(/[/:]/)[1] ?? '')?.managerId;
    const all = Object.entries({ authorization: 'Bearer sandbox', 'login-customer-id': manager, ...headers });
    const reply = await fetch(`${this.url}/google-ads/v26/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: all.filter((entry): entry is [string, string] => entry[1] !== undefined),
      body: body && JSON.stringify(body),
    });
    return { status: reply.status, headers: reply.headers, body: (await reply.json()) as Json };
  }

  /** The rows of every page. */
  async search(customerId: string, query: string, pageToken?: string): Promise<Json[]> {
    const { results = [], nextPageToken } = await this.expectOk(`customers/${customerId}/googleAds:search`, {
      query,
      pageToken,
    });
    return nextPageToken ? [...results, ...(await this.search(customerId, query, nextPageToken))] : results;
  }

  mutate = (customerId: string, mutateOperations: object[], options: object = {}, headers?: Record<string, string>) =>
    this.expectOk(`customers/${customerId}/googleAds:mutate`, { mutateOperations, ...options }, headers);

  /** Changes a resource as another person would in the web client. */
  edit = (resourceName: string, fields: object, email = 'colleague@example.com') =>
    this.mutate(resourceName.split('/')[1] ?? '', [updateOf(resourceName, fields)], {}, { [EDITOR_HEADER]: email });

  /** The resource name of what has a name that starts so. An ad goes by its first headline, and a budget by its campaign's name unless shared. */
  async nameOf(customerId: string, type: Named, name: string): Promise<string> {
    const kinds = ['responsive_search_ad', 'responsive_display_ad', 'demand_gen_multi_asset_ad'];
    const fields =
      type === 'ad_group_ad' ? kinds.map((kind) => `ad_group_ad.ad.${kind}.headlines`).join() : `${type}.name`;
    const all = (await this.search(customerId, `SELECT ${fields} FROM ${type}`)).map((row) => row[camel(type)]);
    const titleOf = (one: Json): string =>
      one.name ?? kinds.flatMap((kind) => one.ad[camel(kind)]?.headlines ?? [])[0].text;
    const found = all.find((one) => titleOf(one) === name) ?? all.find((one) => titleOf(one).startsWith(name));
    if (!found) throw new Error(`No ${type} "${name}" in ${customerId}`);
    return found.resourceName;
  }

  /** What ends its resource name: for an ad, `<ad group>~<ad>`. */
  idOf = async (customerId: string, type: Named, name: string): Promise<string> =>
    (await this.nameOf(customerId, type, name)).replace(/.*\//, '');

  /** One field, such as `campaign.status`, of the resource with this resource name. */
  async field(resourceName: string, path: string): Promise<Json> {
    const [type] = path.split('.');
    const [row] = await this.search(
      resourceName.split('/')[1] ?? '',
      `SELECT ${path} FROM ${type} WHERE ${type}.resource_name = '${resourceName}'`,
    );
    return camel(path)
      .split('.')
      .reduce((value, key) => value?.[key], row);
  }

  /** Every write that took effect. */
  async writes(filter: Partial<Write> = {}): Promise<Write[]> {
    const all: Write[] = ((await (await fetch(`${this.url}/_sandbox/writes`)).json()) as Json)['google-ads'];
    return all.filter((write) => Object.entries(filter).every(([key, value]) => write[key as keyof Write] === value));
  }

  /** Without a `path`, the fault is for any request to Google Ads. */
  async inject(fault: z.input<typeof faultShape>): Promise<void> {
    const reply = await fetch(`${this.url}/_sandbox/faults`, {
      method: 'POST',
      body: JSON.stringify({ path: '/google-ads/v26/', ...fault }),
    });
    if (!reply.ok) throw new Error(await reply.text());
  }

  private async expectOk(path: string, request: object, headers?: Record<string, string>): Promise<Json> {
    const { status, body } = await this.request(path, request, headers);
    if (status !== 200) throw new Error(JSON.stringify(body));
    return body;
  }
}
