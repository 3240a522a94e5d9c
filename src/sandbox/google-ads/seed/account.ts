import type { Account } from '../account.js';
import type { Customer } from '../customers.js';
import { seedAttachments } from './attachments.js';
import { seedCampaign } from './campaign.js';
import { fillerCampaign, usualCampaigns } from './catalogue.js';
import { seedSearchTerms } from './search-terms.js';
import { Seeder } from './seeder.js';
import { marketOf, seedSharedNegatives } from './targeting.js';

const INTERESTS = [
  [92900, 'Outdoor Enthusiasts', 'AFFINITY'],
  [92901, 'Health & Fitness Buffs', 'AFFINITY'],
  [92902, 'Travel Buffs', 'AFFINITY'],
  [80400, 'Shoes', 'IN_MARKET'],
  [80401, 'Camping & Hiking Equipment', 'IN_MARKET'],
  [80402, 'Luggage', 'IN_MARKET'],
] as const;

const USER_LISTS = [
  ['All visitors', 'RULE_BASED', 84_000],
  ['Basket abandoners', 'RULE_BASED', 12_000],
  ['Past customers', 'CRM_BASED', 5600],
] as const;

const CONVERSION_ACTIONS = [
  ['Purchase', 'PURCHASE', 'MANY_PER_CLICK'],
  ['Newsletter sign-up', 'SUBMIT_LEAD_FORM', 'ONE_PER_CLICK'],
];

const identityOf = ({ id, name, currency, timeZone, isManager = false }: Customer) => ({
  id,
  descriptiveName: name,
  currencyCode: currency,
  timeZone,
  manager: isManager,
  testAccount: false,
  status: 'ENABLED',
});

function seedLibrary(seeder: Seeder): void {
  for (const [id, name, taxonomyType] of INTERESTS)
    seeder.put('user_interest', `userInterests/${id}`, {
      userInterestId: String(id),
      name,
      taxonomyType,
      launchedToAll: true,
    });
  for (const [name, type, size] of USER_LISTS)
    seeder.add('user_list', 'userLists', {
      name,
      type,
      membershipStatus: 'OPEN',
      membershipLifeSpan: '30',
      sizeForDisplay: String(size),
      sizeForSearch: String(size * 0.75),
      eligibleForDisplay: true,
      eligibleForSearch: true,
    });
  for (const [name, category, countingType] of CONVERSION_ACTIONS)
    seeder.add('conversion_action', 'conversionActions', {
      name,
      category,
      countingType,
      status: 'ENABLED',
      type: 'WEBPAGE',
      origin: 'WEBSITE',
      primaryForGoal: true,
      includeInConversionsMetric: true,
      clickThroughLookbackWindowDays: '30',
      viewThroughLookbackWindowDays: '1',
    });
  seeder.add('accessible_bidding_strategy', 'accessibleBiddingStrategies', {
    name: 'Generic terms',
    type: 'MAXIMIZE_CONVERSIONS',
    ownerCustomerId: seeder.account.customer.id,
    maximizeConversions: { targetCpaMicros: seeder.micros(2500) },
  });
  seedSharedNegatives(seeder);
  for (const id of marketOf(seeder).countries)
    seeder.put('geographic_view', `geographicViews/${id}~LOCATION_OF_PRESENCE`, {
      countryCriterionId: id,
      locationType: 'LOCATION_OF_PRESENCE',
    });
}

/** The same on every run, dated back from `seededAt`. The first advertiser has the stories. */
export function seedAccount(
  account: Account,
  clients: Customer[],
  size: { campaigns: number; searchTerms?: number; resultDays?: number },
  seededAt: number,
): void {
  const { customer } = account;
  const seeder = new Seeder(account, seededAt, size.resultDays);
  seeder.put('customer', '', {
    ...identityOf(customer),
    // Off where the stories are, or Analytics would attribute the untagged ads all the same.
    autoTaggingEnabled: customer.index !== 0,
    conversionTrackingSetting: {
      conversionTrackingId: account.newId(),
      conversionTrackingStatus: 'CONVERSION_TRACKING_MANAGED_BY_SELF',
    },
  });
  for (const client of [customer, ...clients])
    seeder.put('customer_client', `customerClients/${client.id}`, {
      ...identityOf(client),
      clientCustomer: `customers/${client.id}`,
      level: client === customer ? '0' : '1',
      hidden: false,
    });
  if (customer.isManager) return;

  seedLibrary(seeder);
  const plans = usualCampaigns(customer.index);
  while (plans.length < size.campaigns) plans.push(fillerCampaign(plans.length + 1));
  for (const plan of plans) seedCampaign(seeder, plan);
  seedAttachments(seeder);
  seedSearchTerms(seeder, customer.index === 0 ? size.searchTerms : 0);
}
