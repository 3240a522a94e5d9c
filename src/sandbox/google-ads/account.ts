import { type Day, dayIn } from '../../domain/days.js';
import type { Customer } from './customers.js';
import type { Delivery } from './delivery.js';
import { TermBook } from './search-terms/book.js';
import type { ResourceType } from './vocabulary/fields.js';
import type { Data } from './vocabulary/schema.js';

export interface Version {
  data: Data;
  /** The first day whose delivery follows it. */
  from: Day;
  /** Until then, reads show the version before. */
  visibleAt: number;
}

/** How an ad or an asset group performs. Money is in the currency's billable units. */
export interface Performance {
  /** Of its campaign's budget. */
  share: number;
  cpm: number;
  clickRate: number;
  conversionRate: number;
  /** Zero where the conversions are leads. */
  orderValue: number;
  isHeldByBudget?: boolean;
  deliveringSince?: Day;
  tiringSince?: Day;
  untrackedSince?: Day;
}

export interface Entity {
  type: ResourceType;
  /** Its resource name. */
  name: string;
  /** Oldest first. */
  versions: Version[];
  performance?: Performance;
  /** What an ad delivered on top of its performance: the long tail of search terms. */
  extra?: Map<Day, Delivery>;
}

/** The fields by which a resource names those that it belongs to or uses. */
export const LINKS = {
  adGroupCriterion: 'ad_group_criterion',
  adGroupAd: 'ad_group_ad',
  adGroup: 'ad_group',
  assetGroup: 'asset_group',
  asset: 'asset',
  campaign: 'campaign',
  campaignBudget: 'campaign_budget',
  accessibleBiddingStrategy: 'accessible_bidding_strategy',
  sharedSet: 'shared_set',
  label: 'label',
  experiment: 'experiment',
} as const;

const LINK_KEYS = Object.keys(LINKS);

/** The lists that a resource is in: that of its type, and one for each resource that it names. */
export const listsOf = (type: ResourceType, data: Data): string[] => [
  `${type} `,
  ...LINK_KEYS.filter((key) => data[key]).map((key) => `${type} ${data[key]}`),
];

/** One customer's resources, with every version of each. */
export class Account {
  readonly name: string;
  readonly terms = new TermBook();
  /** Whether any ad was added after the seed. */
  hasNewAds = false;
  private readonly entities = new Map<string, Entity>();
  private readonly lists = new Map<string, Set<Entity>>();
  private lastId: number;

  constructor(readonly customer: Customer) {
    this.name = `customers/${customer.id}`;
    this.lastId = 21_000_000_000 + (customer.index ?? 0) * 1_000_000;
  }

  newId = (): string => String(++this.lastId);

  dayAt = (ms: number): Day => dayIn(this.customer.timeZone, new Date(ms));

  get = (name: unknown): Entity | undefined => this.entities.get(String(name));

  /** In order of creation. With `linkedTo`, those of which any version names that resource. */
  list = (type: ResourceType, linkedTo = ''): Entity[] => [...(this.lists.get(`${type} ${linkedTo}`) ?? [])];

  count = (type: ResourceType): number => this.lists.get(`${type} `)?.size ?? 0;

  get firstDay(): Day | undefined {
    return this.get(this.name)?.versions[0]?.from;
  }

  /** Adds a resource, or a version of one. */
  place(type: ResourceType, version: Version): Entity {
    const name = String(version.data.resourceName);
    const entity = this.entities.get(name) ?? { type, name, versions: [] };
    this.entities.set(name, entity);
    entity.versions.push(version);
    if (type === 'ad_group_ad' && entity.versions[0]?.from !== this.firstDay) this.hasNewAds = true;
    // What the journal replays keeps its id.
    this.lastId = Math.max(this.lastId, Number(version.data.id ?? version.data.experimentId ?? 0));
    for (const key of listsOf(type, version.data))
      this.lists.set(key, (this.lists.get(key) ?? new Set<Entity>()).add(entity));
    return entity;
  }
}

export const latest = (entity: Entity | undefined): Data | undefined => entity?.versions.at(-1)?.data;

export const stateOn = (entity: Entity | undefined, day: Day): Data | undefined =>
  entity?.versions.findLast(({ from }) => from <= day)?.data;
