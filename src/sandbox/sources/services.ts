import type { Clock } from '../../domain/time.js';
import { createGa4Service } from '../ga4/service.js';
import type { Journal } from '../journal.js';
import { createKlaviyoService } from '../klaviyo/service.js';
import { createPostHogService } from '../posthog/service.js';
import { createRevenueCatService } from '../revenuecat/service.js';
import type { Service } from '../service.js';
import { createShopifyService } from '../shopify/service.js';
import { createStripeService } from '../stripe/service.js';
import type { RecordEntry } from './records.js';

const SIMULATORS = {
  shopify: createShopifyService,
  stripe: createStripeService,
  revenuecat: createRevenueCatService,
  posthog: createPostHogService,
  klaviyo: createKlaviyoService,
  ga4: createGa4Service,
};

/** The simulators of stores, billing and analytics, by their prefixes. */
export const createSourceServices = (
  clock: Clock,
  journalOf: (name: string) => Journal<RecordEntry>,
): Record<string, Service> =>
  Object.fromEntries(
    Object.entries(SIMULATORS).map(([name, create]) => [name, create({ clock, journal: journalOf(name) })]),
  );
