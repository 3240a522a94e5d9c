import { ga4 } from './ga4/index.js';
import { klaviyo } from './klaviyo/index.js';
import { postHog } from './posthog/index.js';
import type { SourceDefinition } from './record-source.js';
import { revenueCat } from './revenuecat/index.js';
import { shopify } from './shopify/index.js';
import { stripe } from './stripe/index.js';

/** The sources whose records are synced. */
export const RECORD_SOURCES: SourceDefinition[] = [shopify, stripe, revenueCat, postHog, klaviyo, ga4];
