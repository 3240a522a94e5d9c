import { PLATFORM_NAMES } from '../../../../domain/access/account.js';
import type { AdSetSpec, AdSpec } from '../../../../domain/campaigns/description.js';
import { describeEntity, type LiveEntity, platformOfEntity } from '../../../../domain/campaigns/entity.js';
import type { Fields } from '../../../../domain/campaigns/fields.js';
import type { Placed } from '../../../../domain/campaigns/launch.js';
import { type CreativeEdit, type SourceAdGroup, suffixed } from '../../../../domain/campaigns/source.js';
import {
  describeChanges,
  LABELS,
  type Metric,
  type SplitTestPlan,
  sharesFor,
  VARIABLES,
  type Variable,
  type Variant,
} from '../../../../domain/campaigns/split-test.js';
import { present } from '../../../../domain/collections.js';
import { toMajor } from '../../../../domain/money.js';
import { together } from '../../../../domain/promises.js';
import { Refusal } from '../../../../domain/refusal.js';
import { type ResultKind, resultKindOf } from '../../../../domain/reporting/figures.js';
import { DAY } from '../../../../domain/time.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import type { Deps } from '../../../deps.js';
import { type AdGroupEdit, blaming, Copier } from './copier.js';

export interface VariantRequest {
  name?: string;
  /** Of these three, only the one that the tested variable calls for. */
  adSet?: Pick<AdGroupEdit, 'targeting' | 'placements' | 'bidStrategy' | 'bid' | 'beneficiary' | 'payer'>;
  texts?: Pick<CreativeEdit, 'primaryText' | 'headline' | 'description' | 'callToAction'>;
  assetId?: string;
}

export interface SplitTestRequest {
  name: string;
  entityId: string;
  variable: Variable;
  metric: Metric;
  durationDays: number;
  shares?: number[];
  variants: VariantRequest[];
}

/** Creates the new variants, paused. The study is no part of this plan, because it would begin by itself. */
export async function planSplitTest(
  deps: Deps,
  account: ConnectedAccount,
  request: SplitTestRequest,
): Promise<SplitTestPlan> {
  const { name, variable, metric, durationDays } = request;
  const shares = sharesFor(request.variants.length + 1, request.shares);
  const copier = await Copier.open(deps, account);
  const [a] = await together(blaming('entityId', readVariantA(copier, request)), copier.copying.checkStudies());
  checkCanRun(a, deps.clock.now(), durationDays, 'entityId: ');
  const campaign = await copier.readCampaign(String(a.fields.campaignId), a.fields.adGroupId ?? a.id);
  const adGroup = present(campaign.adGroups[0], 'ad set of variant A');
  const resultKind = resultKindFor(campaign.set.objective, metric);

  const { level } = VARIABLES[variable];
  const names = request.variants.map(
    (variant, index) => variant.name ?? suffixed(a.fields.name ?? name, ` - ${LABELS[index + 1]}`),
  );
  const adSets: AdSetSpec[] = level === 'ad' ? [{ id: adGroup.id, ads: [] }] : [];
  for (const [index, variant] of request.variants.entries()) {
    const key = `variants[${index}]`;
    const part = { ...variant, copier, adGroup, a, name: present(names[index], 'name') };
    if (level === 'ad') adSets[0]?.ads.push({ ...(await blaming(key, adVariant(part))), key });
    else {
      // An even split of three is 34, 33 and 33, which is no reason for budgets to differ.
      const weight = request.shares ? present(shares[index + 1], 'share') / present(shares[0], 'share') : 1;
      const adSet = await blaming(key, adSetVariant(part, weight));
      adSets.push({ ...adSet, key, ads: adSet.ads.map((ad) => ({ ...ad, key })) });
    }
  }
  const title = `Prepare the split test "${name}", with its new variants paused`;
  const { plan, placed } = await copier.plan([{ id: campaign.id, adSets }], title);

  const planned = names.map((_, index) => placed.filter(({ key }) => key === `variants[${index}]`));
  const settings = await Promise.all(
    planned.map(async ([{ rowId, existingId } = {} as Partial<Placed>]) =>
      existingId
        ? (await copier.client.read({ type: level, id: existingId }))?.fields
        : plan.rows.find(({ id }) => id === rowId)?.steps[0]?.set,
    ),
  );
  const changes = describeChanges(
    variable,
    a.fields,
    settings.map((one) => present(one, 'settings of a variant')),
    account.currency,
  );
  const variants = [
    { name: a.fields.name ?? a.id, change: 'As it runs now', parts: [{ type: level, id: a.id, rowId: null }] },
    ...planned.map((parts, index) => ({
      name: present(names[index], 'name'),
      change: present(changes[index], 'change'),
      parts: parts.map(({ type, existingId, rowId }) => ({
        type: type === 'ad' ? type : level,
        id: existingId,
        rowId,
      })),
    })),
  ].map(
    (variant, index): Variant => ({
      ...variant,
      label: present(LABELS[index], 'label'),
      share: present(shares[index], 'share'),
    }),
  );
  const notes = [
    "Nothing starts to spend. Launching the test is a separate approval, on the test's page.",
    ...variants.map(
      ({ label, name, share, change }) => `Variant ${label}, "${name}", for ${share}% of the audience. ${change}.`,
    ),
    ...plan.notes,
  ];
  return {
    ...plan,
    notes,
    // A test without one of its variants would not be the test that was described.
    rows: plan.rows.map((row) => ({ ...row, group: 'split-test' })),
    splitTest: { name, variable, metric, resultKind, durationDays, variants },
  };
}

async function readVariantA(
  { client, account }: Copier,
  { entityId: id, variable }: SplitTestRequest,
): Promise<LiveEntity> {
  const { level } = VARIABLES[variable];
  const entity = await client.read({ type: level, id });
  if (entity) return entity;
  const [wanted, otherLevel] = level === 'ad' ? (['an ad', 'ad_group'] as const) : (['an ad set', 'ad'] as const);
  const other = await client.read({ type: otherLevel, id });
  if (!other)
    throw new Refusal(
      'entity_not_found',
      `"${account.name}" has no ad set or ad ${id}. Use an id from campaigns_structure.`,
    );
  const remedy = other.adGroup ? `Give its ad set, ${other.adGroup.id}.` : 'Give one of its ads.';
  throw new Refusal(
    'wrong_level',
    `a test of ${variable} starts from ${wanted}, and this is the ${describeEntity(other)}. ${remedy}`,
  );
}

/** Refuses unless A runs now and will go on for as long as the test. */
export function checkCanRun(a: LiveEntity, now: Date, durationDays: number, prefix = ''): void {
  const refuse = (why: string) =>
    new Refusal('not_running', `${prefix}Variant A has to run throughout the test, and ${why}.`);
  if (a.review === 'disapproved')
    throw refuse(`${PLATFORM_NAMES[platformOfEntity(a)]} rejected the ${describeEntity(a)}`);
  for (const entity of [a, a.adGroup, a.campaign].filter((one) => one !== null)) {
    const { status, startAt, endAt } = entity.fields;
    const subject = `the ${describeEntity(entity)}`;
    if (status !== 'active') throw refuse(`${subject} is ${status}`);
    if (startAt && new Date(startAt) > now) throw refuse(`${subject} only starts at ${startAt}`);
    if (endAt && Date.parse(endAt) < now.getTime() + (durationDays + 1) * DAY)
      throw refuse(`${subject} ends at ${endAt}. Extend it, or choose fewer durationDays`);
  }
}

/** Impressions are bought and not won, so they cannot tell variants apart. */
function resultKindFor(objective: Fields['objective'], metric: Metric): ResultKind {
  const kind = resultKindOf(objective);
  if (kind === 'purchases' || kind === 'leads') return kind;
  if (metric === 'cpa') return 'linkClicks';
  throw new Refusal(
    'invalid_metric',
    `metric: a ${objective} campaign counts no conversions. Use cpa, which is then the cost of a link click.`,
  );
}

interface Part extends VariantRequest {
  copier: Copier;
  adGroup: SourceAdGroup;
  a: LiveEntity;
  name: string;
}

async function adVariant({ copier, adGroup, a, name, texts, assetId }: Part): Promise<AdSpec> {
  const source = present(
    adGroup.ads.find(({ id }) => id === a.id),
    'variant A',
  );
  if (adGroup.isDynamic || source.isFlexible)
    throw new Refusal(
      'source_not_copyable',
      `"${source.name}" lets Meta mix its texts and assets, so it cannot be held against another ad.`,
    );
  return copier.ad(source, name, { ...texts, asset: assetId ? await copier.findAsset(assetId) : undefined });
}

async function adSetVariant({ copier, adGroup, name, adSet }: Part, weight: number): Promise<AdSetSpec> {
  const running = copier.copyable(
    'ad',
    adGroup.ads.filter(({ status, isRejected }) => status === 'active' && !isRejected),
  );
  if (running.length === 0) throw new Refusal('not_running', `"${adGroup.name}" has no ad that runs.`);
  const ads = await Promise.all(running.map((ad) => copier.ad(ad, ad.name)));
  return copier.adSet(adGroup, name, ads, { ...adSet, ...budgetFor(adGroup, weight, copier.account) });
}

/** Each variant gets as much for each person in its share as A has left. */
function budgetFor(
  { set, remainingBudget }: SourceAdGroup,
  weight: number,
  { moneyStep }: ConnectedAccount,
): AdGroupEdit {
  const amount = set.dailyBudget ?? (set.lifetimeBudget && (remainingBudget ?? set.lifetimeBudget));
  if (!amount) return {};
  const scaled = BigInt(Math.round((Number(amount) * weight) / Number(moneyStep))) * BigInt(moneyStep);
  return { [set.dailyBudget ? 'dailyBudget' : 'lifetimeBudget']: toMajor(scaled) };
}
