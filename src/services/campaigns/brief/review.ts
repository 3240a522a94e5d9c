import type { Principal } from '../../../domain/access/principal.js';
import { requirePlatform } from '../../../domain/access/require-platform.js';
import { type Answers, mergeAnswers, withoutAccount } from '../../../domain/campaigns/brief/answers.js';
import type { Creative } from '../../../domain/campaigns/brief/creatives.js';
import { type CompleteBrief, inAdSets, type Target } from '../../../domain/campaigns/brief/describe.js';
import { choicesOf, Questionnaire } from '../../../domain/campaigns/brief/questionnaire.js';
import { MOST_ADS_IN_A_SET } from '../../../domain/campaigns/description.js';
import { describeEntity } from '../../../domain/campaigns/entity.js';
import { DAY, later } from '../../../domain/time.js';
import type { ConnectedAccount } from '../../../store/access/accounts.js';
import { findAnswers } from '../../../store/campaigns/briefs.js';
import { openAccount } from '../../access/account-client.js';
import type { Reach } from '../../access/accounts.js';
import type { Deps } from '../../deps.js';
import { askBeneficiary, askCopy, askLink, askPage, type RunningCopy, runningCopy } from './content.js';
import { askDelivery } from './delivery.js';
import { type Interview, readKnown } from './interview.js';
import { askSource } from './sources.js';
import { askTarget } from './target.js';

const KEPT_FOR_MS = DAY;
const LONGEST_LABEL = 80;
export const DEFAULT_LABEL = 'Launch';

export interface ReadyBrief extends CompleteBrief {
  account: ConnectedAccount;
  creatives: Creative[];
  /** The texts to reuse, and those to learn from. */
  reused?: RunningCopy;
  examples: RunningCopy[];
}

export interface Review {
  form: Questionnaire;
  /** A sentence for each file that is in no ad. */
  leftOut: string[];
  /** Only when nothing is left to ask. */
  ready?: ReadyBrief;
}

export async function keptAnswers({ db, clock }: Deps, { credentialId }: Principal, reach: Reach): Promise<Answers> {
  const kept = (await findAnswers(db, credentialId, later(clock.now(), -KEPT_FOR_MS))) ?? {};
  return !kept.accountId || reach.covers([kept.accountId]) ? kept : withoutAccount(kept);
}

/** Adds each set of answers to those before it. Narrowing the call to one account chooses that account. */
export function combineAnswers(reach: Reach, ...sets: Answers[]): Answers {
  const narrowedTo = reach.isNarrowed && reach.ids.length === 1 ? reach.ids[0] : undefined;
  const withOurId = (answers: Answers) =>
    answers.accountId
      ? {
          ...answers,
          accountId: requirePlatform(reach.require(answers.accountId), 'meta', 'On Google Ads, use google_ads_build.')
            .id,
        }
      : answers;
  return [...(narrowedTo ? [{ accountId: narrowedTo }] : []), ...sets].map(withOurId).reduce(mergeAnswers, {});
}

function askLayout({ form }: Interview, { campaign }: Target, adCount: number): void {
  const { layout, options } = form.answers;
  const question = `How are the ${adCount} ads laid out?`;
  const choices = choicesOf({
    one_ad_set: 'All in one ad set, where Meta favours the best',
    ad_set_per_ad: 'An ad set for each ad, to test them evenly',
    ...(!campaign && { campaign_per_ad: 'A campaign for each ad' }),
  });
  if (layout === 'one_ad_set' && adCount > MOST_ADS_IN_A_SET && !options?.adsPerAdSet) {
    const remedy = 'Choose another layout, or one_ad_set with options.adsPerAdSet to fill several.';
    form.ask('layout', question, choices, `An ad set takes at most ${MOST_ADS_IN_A_SET} ads. ${remedy}`);
  } else if (adCount > 1 || layout) form.choose('layout', question, choices);
}

/** Goes through a brief in order. A question that hangs on an answer which is missing waits for a later call. */
export async function reviewBrief(deps: Deps, principal: Principal, reach: Reach, answers: Answers): Promise<Review> {
  const form = new Questionnaire({ ...answers });
  const accounts = reach.accounts.filter(({ platform }) => platform === 'meta');
  const chosen = form.choose(
    'accountId',
    'Which ad account?',
    accounts.map(({ id, name, currency }) => ({ value: id, label: `${name} (${currency})` })),
    'No Meta account is connected. integrations_connect adds one.',
  );
  if (!chosen) return { form, leftOut: [] };

  const account = reach.require(String(chosen.value));
  const client = openAccount(deps, account, 'read');
  const interview = { deps, principal, account, client, form, known: await readKnown(deps, account) };
  const target = await askTarget(interview);
  const source = await askSource(interview, { intoAdSet: Boolean(target?.adSet) });
  const leftOut = source?.leftOut ?? [];
  if (!target) return { form, leftOut };

  let schedule = {};
  if (target.adSet) {
    const why = `The ${describeEntity(target.adSet)} keeps its own settings.`;
    form.setAside(
      [
        'layout',
        'objective',
        'pixelId',
        'conversionEvent',
        'countries',
        'languages',
        'dailyBudget',
        'schedule',
        'beneficiary',
      ],
      why,
    );
    form.setAsideOptions(['placements', 'targeting', 'payer', 'adsPerAdSet'], why);
  } else {
    if (source) askLayout(interview, target, source.creatives.length);
    schedule = await askDelivery(interview, target, source && inAdSets(form.answers, source.creatives).length);
  }
  if (target.campaign)
    form.setAsideOptions(
      ['specialAdCategories', 'budgetOn'],
      `The ${describeEntity(target.campaign)} keeps its own settings.`,
    );

  const makesCreatives = form.answers.source !== 'none' && form.answers.source !== 'reuse';
  if (makesCreatives) await askPage(interview);
  if (!target.adSet) askBeneficiary(interview);
  // Meta must be told where a post leads if its ad set counts conversions.
  const hasPixel = Boolean(target.adSet ? target.adSet.fields.pixelId : form.brief.pixelId);
  const needsLink = makesCreatives || (hasPixel && source?.creatives.some(({ post }) => post && !post.link));
  if (needsLink) askLink(interview, target);
  const reused = makesCreatives ? await askCopy(interview, target) : undefined;
  if (!makesCreatives) {
    const why = form.answers.source === 'none' ? 'There are no ads.' : 'A post keeps its own.';
    form.setAside(needsLink ? ['pageId', 'copy'] : ['pageId', 'destinationUrl', 'copy'], why);
    form.setAsideOptions(['carousels', 'copyFromAdId'], why);
  }
  if (!source || form.questions.length > 0) return { form, leftOut };

  const label = [...(form.answers.purpose ?? source.name ?? DEFAULT_LABEL).replace(/\s+/g, ' ')]
    .slice(0, LONGEST_LABEL)
    .join('')
    .trim();
  const { creatives } = source;
  const examples = runningCopy(interview, target);
  return { form, leftOut, ready: { account, brief: form.brief, target, schedule, label, creatives, reused, examples } };
}
