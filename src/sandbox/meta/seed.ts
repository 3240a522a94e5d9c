import { addDays } from '../../domain/days.js';
import { personNamed, SYSTEM_USER } from './actors.js';
import { mediaUrl } from './derived-fields.js';
import { BUSINESS, DAYS_OF_RESULTS, SeededAccount } from './seed-account.js';
import {
  type AdSeed,
  type AdSetSeed,
  type AudienceSeed,
  CAMPAIGNS,
  type CampaignSeed,
  COPY,
  type Ending,
  fillerCampaigns,
} from './seed-catalogue.js';
import {
  OUTSIDE_EDIT,
  STORY_ACCOUNT_INDEX,
  STORY_AUDIENCES,
  STORY_CAMPAIGNS,
  USUAL_BUDGET_USE,
} from './seed-stories.js';
import { INTERESTS } from './targeting-catalogue.js';
import type { Data, Node, NodeType, World } from './world.js';

export interface WorldSize {
  accounts: number;
  /** In each account, if more than the catalogue's. */
  campaigns: number;
  /** In each account, at least. */
  ads?: number;
  resultDays?: number;
}

const DAYS_LEFT_OF_LIFETIME_RUN = 30;
const LINK = 'https://shop.example.com/';
const URL_TAGS = 'utm_source=facebook&utm_medium=paid_social&utm_campaign={{campaign.name}}&utm_content={{ad.id}}';
const ENHANCEMENTS = {
  creative_features_spec: {
    standard_enhancements: { enroll_status: 'OPT_IN' },
    image_touchups: { enroll_status: 'OPT_IN' },
    text_optimizations: { enroll_status: 'OPT_OUT' },
  },
};

/** The same on every run, dated back from `seededAt`. An account's ids do not depend on the size of the others. */
export function seed(world: World, size: WorldSize, seededAt: Date): void {
  world.place({ id: SYSTEM_USER.id, type: 'user', accountId: '', data: { name: SYSTEM_USER.name } });
  world.place({ id: BUSINESS.id, type: 'business', accountId: '', data: { name: BUSINESS.name } });
  for (let index = 0; index < size.accounts; index++) {
    const hasStories = index === STORY_ACCOUNT_INDEX;
    const seeder = new CampaignSeeder(new SeededAccount(world, index, seededAt), hasStories, size.resultDays);
    const own = hasStories ? [...CAMPAIGNS, ...STORY_CAMPAIGNS] : CAMPAIGNS;
    const ownAds = own.flatMap(({ adSets }) => adSets.flatMap(({ ads }) => ads));
    for (const campaign of [...own, ...fillerCampaigns(size.campaigns - own.length, (size.ads ?? 0) - ownAds.length)])
      seeder.addCampaign(campaign);
  }
}

class CampaignSeeder {
  private adCount = 0;

  constructor(
    private readonly account: SeededAccount,
    private readonly hasStories: boolean,
    private readonly resultDays = DAYS_OF_RESULTS,
  ) {}

  addCampaign(seed: CampaignSeed): void {
    const { account } = this;
    const { name, objective, daily, lifetime, ending, untrackedDaysAgo } = seed;
    const budget = {
      ...(daily && { daily_budget: String(account.units(daily)) }),
      ...(lifetime && {
        lifetime_budget: String(account.units(lifetime)),
        stop_time: account.time(DAYS_LEFT_OF_LIFETIME_RUN),
      }),
      ...(daily || lifetime ? { bid_strategy: 'LOWEST_COST_WITHOUT_CAP' } : { is_adset_budget_sharing_enabled: false }),
    };
    const data = {
      name,
      objective: `OUTCOME_${objective}`,
      special_ad_categories: [],
      buying_type: 'AUCTION',
      ...budget,
    };
    const dailyDollars = daily ?? (lifetime ?? 0) / (DAYS_OF_RESULTS + DAYS_LEFT_OF_LIFETIME_RUN);
    const campaign = this.addRunning('campaign', data, dailyDollars, ending);
    const pixelId = untrackedDaysAgo
      ? account.addPixel({ name: `${name} pixel`, last_fired_time: account.time(-untrackedDaysAgo - 1) })
      : account.pixelId;
    for (const adSet of seed.adSets) this.addAdSet(campaign, seed, adSet, pixelId);
  }

  private addAdSet(campaign: Node, parent: CampaignSeed, seed: AdSetSeed, pixelId: string): void {
    const { account } = this;
    const { name, daily, bidCap, learning, ads } = seed;
    const archived = parent.ending?.status === 'ARCHIVED' ? parent.ending : undefined;
    const event = { SALES: 'PURCHASE', LEADS: 'LEAD', TRAFFIC: undefined }[parent.objective];
    const data = {
      name,
      campaign_id: campaign.id,
      billing_event: 'IMPRESSIONS',
      destination_type: 'WEBSITE',
      optimization_goal: event ? 'OFFSITE_CONVERSIONS' : 'LINK_CLICKS',
      promoted_object: event && { pixel_id: pixelId, custom_event_type: event },
      targeting: this.targeting((this.hasStories && STORY_AUDIENCES[name]) || {}),
      learning_stage_info: learning && { ...learning, attribution_windows: ['7d_click', '1d_view'] },
      dsa_beneficiary: account.market.name,
      dsa_payor: account.market.name,
      end_time: campaign.data.stop_time,
      ...(daily && {
        daily_budget: String(account.units(daily)),
        lifetime_budget: '0',
        bid_strategy: bidCap ? 'LOWEST_COST_WITH_BID_CAP' : 'LOWEST_COST_WITHOUT_CAP',
        bid_amount: bidCap && account.units(bidCap),
      }),
    };
    const adSet = this.addRunning('adset', data, daily ?? 0, archived);
    if (this.hasStories && name === OUTSIDE_EDIT.adSet) this.backdateBudget(adSet);
    const sharers = (daily ? ads : parent.adSets.flatMap((sibling) => sibling.ads)).filter((ad) => !ad.isRejected);
    const share = (this.hasStories && !parent.isHeldByBudget ? USUAL_BUDGET_USE : 1) / sharers.length;
    for (const ad of ads) this.addAd(adSet, parent, { ending: archived, ...ad }, share);
  }

  private targeting({ interests, included, excluded, platforms }: AudienceSeed): Data {
    const chosen = INTERESTS.filter(({ name }) => interests?.includes(name)).map(({ id, name }) => ({ id, name }));
    return {
      geo_locations: { countries: [this.account.market.country] },
      age_min: 25,
      age_max: 54,
      targeting_automation: { advantage_audience: 0 },
      ...(interests && { flexible_spec: [{ interests: chosen }] }),
      ...(included && { custom_audiences: included.map((name) => this.account.audience(name)) }),
      ...(excluded && { excluded_custom_audiences: excluded.map((name) => this.account.audience(name)) }),
      ...(platforms && { publisher_platforms: platforms }),
    };
  }

  /** Makes the present budget the result of a colleague's edit. */
  private backdateBudget(adSet: Node): void {
    const { account } = this;
    const { by, daysAgo, dailyBefore } = OUTSIDE_EDIT;
    const [dailyBudget, time] = [account.units(dailyBefore), account.time(-daysAgo)];
    const before = { ...adSet, data: { ...adSet.data, daily_budget: String(dailyBudget) } };
    adSet.data.updated_time = time;
    adSet.timeline = adSet.timeline?.flatMap((state) => [
      { ...state, dailyBudget },
      { ...state, from: addDays(account.today, 1 - daysAgo) },
    ]);
    account.world.editsOf(account.id).push({ at: Date.parse(time), actor: personNamed(by), before, after: adSet });
  }

  private addAd(adSet: Node, campaign: CampaignSeed, seed: AdSeed, share: number): void {
    const { account } = this;
    const variant = this.adCount++ % COPY.length;
    const copy = seed.copy ?? (COPY[variant] as (typeof COPY)[number]);
    const story = {
      page_id: account.pageId,
      ...(seed.isEnhanced && { instagram_user_id: account.instagramId }),
      ...this.content(copy, seed, variant),
    };
    const creative = account.add('creative', {
      name: copy.headline,
      status: 'ACTIVE',
      ...(seed.format === 'post' ? { object_story_id: account.postIds[0] } : { object_story_spec: story }),
      url_tags: campaign.isUntagged ? undefined : URL_TAGS,
      degrees_of_freedom_spec: seed.isEnhanced && ENHANCEMENTS,
    });
    const data = {
      name: seed.name ?? `${adSet.data.name}: ${copy.headline}`,
      campaign_id: adSet.data.campaign_id,
      adset_id: adSet.id,
      creative: creative.id,
      conversion_domain: 'example.com',
      tracking_specs: seed.isEnhanced && [{ 'action.type': ['offsite_conversion'], fb_pixel: [account.pixelId] }],
    };
    const ad = this.addRunning('ad', data, 0, seed.ending);
    if (seed.isRejected) return;
    const dayAgo = (days: number | undefined) => (days ? addDays(account.today, -days) : undefined);
    ad.performance = {
      deliversFrom: addDays(account.today, -this.resultDays),
      share,
      cpm: account.units(10 + 2 * variant),
      clickRate: seed.clickRate ?? 0.018 - 0.002 * variant,
      conversionRate: campaign.conversionRate,
      orderValue: account.units(70),
      isHeldByBudget: campaign.isHeldByBudget,
      tiresFrom: dayAgo(seed.tiresDaysAgo),
      untrackedFrom: dayAgo(campaign.untrackedDaysAgo),
    };
  }

  private content({ headline, text }: (typeof COPY)[number], { format, ownImage }: AdSeed, variant: number): Data {
    const { account } = this;
    const shared = { message: text, call_to_action: { type: 'SHOP_NOW', value: { link: LINK } } };
    if (format === 'video') {
      const image_url = mediaUrl(`${account.videoId}.jpg`);
      return { video_data: { video_id: account.videoId, title: headline, image_url, ...shared } };
    }
    if (format === 'carousel') {
      const cards = COPY.map((card, at) => ({ link: LINK, name: card.headline, image_hash: account.imageHashes[at] }));
      return { link_data: { link: LINK, child_attachments: cards, ...shared } };
    }
    const image_hash = ownImage ? account.addImage(ownImage) : account.imageHashes[variant];
    return { link_data: { link: LINK, name: headline, image_hash, ...shared } };
  }

  private addRunning(type: NodeType, data: Data, dailyDollars: number, ending: Ending | undefined): Node {
    const { account } = this;
    const started = account.time(-DAYS_OF_RESULTS);
    const times = {
      updated_time: ending ? account.time(-ending.daysAgo) : started,
      ...(type !== 'ad' && { start_time: started }),
    };
    const node = account.add(type, { ...data, ...times, status: ending?.status ?? 'ACTIVE' });
    const dailyBudget = account.units(dailyDollars);
    node.timeline = [{ from: addDays(account.today, -DAYS_OF_RESULTS), active: true, dailyBudget }];
    if (ending) node.timeline.push({ from: addDays(account.today, -ending.daysAgo), active: false, dailyBudget });
    return node;
  }
}
