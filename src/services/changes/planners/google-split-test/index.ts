import { faultsIn, MOST_SEARCH_ADS } from '../../../../domain/campaigns/google-ads/limits.js';
import {
  describeVariants,
  type GoogleVariable,
  type Treatment,
  testedValues,
  valuesWith,
} from '../../../../domain/campaigns/google-ads/split-test.js';
import {
  LABELS,
  type SplitTestPlan,
  sharesFor,
  TREATMENT_STEP,
  type Variant,
} from '../../../../domain/campaigns/split-test.js';
import { Changes, refuseFaults } from '../../../../domain/changes/atomic.js';
import { Wording } from '../../../../domain/changes/atomic-preview.js';
import type { Plan, PlanRow } from '../../../../domain/changes/plan.js';
import { accountOfRow } from '../../../../domain/changes/update-row.js';
import { present } from '../../../../domain/collections.js';
import { addDays, dayIn } from '../../../../domain/days.js';
import { Refusal } from '../../../../domain/refusal.js';
import { resultKindOf } from '../../../../domain/reporting/figures.js';
import type { AccountClient } from '../../../../providers/platform.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { openAccount } from '../../../access/account-client.js';
import type { Deps } from '../../../deps.js';
import { atomicOf } from '../../find-parts.js';
import { planAtomic } from '../atomic.js';
import { checkCanRun, type SplitTestRequest } from '../copies/split-test.js';
import { roomForSearchAds } from '../google-search-ads.js';
import { readVariantA, type VariantA, whyNoExperiment } from './variant-a.js';
import { assetsOf, type GoogleVariant, type Variation, variationOf } from './variants.js';

const NOT_COPIED = "The variants do not get A's colours or promotion texts, if it has any.";

export type GoogleTestRequest = Omit<SplitTestRequest, 'variable' | 'variants'> & {
  variable: GoogleVariable;
  variants: GoogleVariant[];
};

interface Site {
  deps: Deps;
  account: ConnectedAccount;
  client: AccountClient;
  request: GoogleTestRequest;
  a: VariantA;
  variations: Variation[];
}

/** Makes Google's own experiment where it has one for the case, and otherwise, for ads, paused ads beside A. */
export async function planGoogleSplitTest(
  deps: Deps,
  account: ConnectedAccount,
  request: GoogleTestRequest,
): Promise<SplitTestPlan> {
  const { name, variable, metric, durationDays } = request;
  const client = openAccount(deps, account, 'read');
  const [a, assets] = await Promise.all([
    readVariantA(client, request.entityId, variable),
    assetsOf(atomicOf(client), request.variants),
  ]);
  checkCanRun(a.live, deps.clock.now(), durationDays, 'entityId: ');
  const obstacle = whyNoExperiment(a, request.variants.length);
  if (obstacle && a.part.kind !== 'ad')
    throw new Refusal(
      'not_supported',
      `${request.variants.length > 1 ? 'variants' : 'entityId'}: ${obstacle}, and ${variable} can only be tested in one.`,
    );
  if (obstacle && request.shares)
    throw new Refusal(
      'invalid_shares',
      `shares: ${obstacle}, so the ads run side by side and Google divides the traffic. Leave shares out.`,
    );

  const variations = request.variants.map((variant, index) =>
    variationOf(variant, `variants[${index}]`, a.part, a.campaign, assets),
  );
  const site = { deps, account, client, request, a, variations };
  refuseFaults(
    [...variations.flatMap(({ faults }) => faults), ...faultsIn(changesOf(site), account)],
    'invalid_variants',
  );
  const assetNames = Object.fromEntries(
    [...assets.values()].map(({ id, values }) => [`assetId:${id}`, values.name ?? id]),
  );
  const described = describeVariants(
    testedValues(variable, a.part.kind),
    a.part.values,
    variations.map(({ set }) => valuesWith(a.part.values, set)),
    new Wording(account.currency, assetNames),
  );

  const shares = obstacle ? undefined : sharesFor(2, request.shares);
  const treatment = { a: a.part, set: present(variations[0], 'variant').set };
  const plan = shares ? await planExperiment(site, shares, treatment) : await planRotation(site, obstacle);
  const ownName = a.live.fields.name ?? a.part.id;
  const variants = ['As it runs now', ...described].map((change, index): Variant => {
    const label = present(LABELS[index], 'label');
    const place = shares ? { rowId: TREATMENT_STEP } : { rowId: 'r1', changeId: String(-index) };
    return {
      label,
      name: index === 0 ? ownName : (request.variants[index - 1]?.name ?? `${ownName} - ${label}`),
      share: shares?.[index] ?? null,
      change,
      parts: [{ type: a.part.kind, ...(index === 0 ? { id: a.part.id, rowId: null } : { id: null, ...place }) }],
    };
  });
  // Google counts conversions under any bidding, but a campaign that bids for clicks may have none.
  const bidsFor = resultKindOf((a.live.campaign ?? a.live).fields.objective);
  const resultKind = bidsFor === 'conversions' || metric === 'conversion_rate' ? 'conversions' : 'linkClicks';
  return {
    ...plan,
    title: `Prepare the split test "${name}", without starting it`,
    notes: [
      "Nothing starts to spend. Launching the test is a separate approval, on the test's page.",
      ...variants.map(
        ({ label, name, share, change }) =>
          `Variant ${label}, "${name}"${share ? `, for ${share}% of the traffic` : ''}. ${change}.`,
      ),
      ...(a.part.values.format === 'responsive_display' ? [NOT_COPIED] : []),
      ...plan.notes,
    ],
    redo: 'Propose the test again with campaigns_split_test, under another name if its experiment was created.',
    splitTest: {
      name,
      variable,
      metric,
      resultKind,
      durationDays,
      variants,
      google: shares ? { method: 'experiment', treatment } : { method: 'rotation' },
    },
  };
}

/** The variants as changes to A's own campaign, by which they are checked. Only a rotation sends them. */
function changesOf({ a: { part }, variations }: Site) {
  const changes = new Changes();
  variations.forEach(({ set, paths }, index) => {
    const origin = { path: `variants[${index}]`, paths, owner: `Variant ${LABELS[index + 1]}` };
    if (part.kind === 'ad') changes.create('ad', { ...part.values, ...set, status: 'paused' }, origin);
    else changes.update(part, set, origin);
  });
  return changes.all;
}

const above = ({ part }: VariantA) =>
  [part.values.campaignId, part.values.adGroupId, part.id].filter((id) => typeof id === 'string');

async function planExperiment(
  { deps, account, client, request, a }: Site,
  shares: number[],
  treatment: Treatment,
): Promise<Plan> {
  const experiments = present(client.experiments, 'experiments');
  const from = addDays(dayIn(account.timeZone, deps.clock.now()), 1);
  const days = { from, to: addDays(from, request.durationDays - 1) };
  const design = {
    name: request.name,
    campaignId: a.campaign.id,
    channel: String(a.campaign.values.channel),
    shares,
    days,
    treatment,
  };
  refuseFaults(await experiments.validate(design), 'platform_refused');
  const rows = experiments.draft(design).map((draft, index): PlanRow => {
    const id = index === 0 ? 'experiment' : TREATMENT_STEP;
    return {
      id,
      account: accountOfRow(account),
      group: 'split-test',
      budgets: [],
      evidence: null,
      entity: {
        type: 'study',
        id: null,
        name: index === 0 ? request.name : `${request.name}: variant B`,
        parentIds: above(a),
      },
      dependsOn: index === 0 ? [] : ['experiment'],
      steps: [{ id, op: 'create', type: 'study', from: {}, ...draft }],
    };
  });
  const how = `This sets up an experiment in Google Ads, with variant B in a draft of the campaign "${a.campaign.values.name}". The campaign itself is not changed.`;
  return { version: 1, title: '', rows, notes: [how] };
}

async function planRotation(site: Site, obstacle: string | false): Promise<Plan> {
  const { deps, account, client, request, a } = site;
  const adGroupId = String(a.part.values.adGroupId);
  const room = (await roomForSearchAds(client, [adGroupId]))(adGroupId);
  if (a.part.values.format === 'responsive_search' && request.variants.length > room)
    throw new Refusal(
      'invalid_variants',
      `variants: ${obstacle}, so they would run beside A. An ad group runs ${MOST_SEARCH_ADS} search ads at most, and this one has room for ${room}. Test fewer, or pause another of its ads.`,
    );
  return planAtomic(deps, account, {
    title: `Create the variants of "${request.name}", paused`,
    entity: { type: 'ad', id: null, name: request.name, parentIds: above(a) },
    changes: changesOf(site),
    notes: [
      `${obstacle}. So the variants are ads beside A in its ad group, and Google chooses which to show: the split is neither even nor random.`,
    ],
  });
}
