import type { AdAccount } from '../../access/account.js';
import type { Voice } from '../../language.js';
import { ratio } from '../figures.js';
import { standingWords } from './benchmark.js';
import { type AccountFinding, byUrgency, ruleOf, severityRank, summaryOf } from './presenting.js';
import { type CampaignReview, type Finding, findingId } from './review.js';
import { type Classification, SEVERITIES, type Wording, wordingFor } from './rule.js';

const MOST_PRIORITIES = 3;

export interface PortfolioLine {
  account: AdAccount;
  campaign: CampaignReview;
  findings: Finding[];
}

/** The most urgent findings above low severity, each of another rule and another campaign. */
export function prioritiesAmong(all: AccountFinding[]): (AccountFinding & { similarCount: number })[] {
  const chosen: AccountFinding[] = [];
  for (const found of all.filter(({ finding }) => severityRank(finding) > SEVERITIES.indexOf('low')).sort(byUrgency)) {
    const overlaps = ({ account, finding }: AccountFinding) =>
      finding.rule === found.finding.rule ||
      (account === found.account && finding.campaignId === found.finding.campaignId);
    if (!chosen.some(overlaps)) chosen.push(found);
    if (chosen.length === MOST_PRIORITIES) break;
  }
  return chosen.map((found) => ({
    ...found,
    similarCount: all.filter(({ finding }) => finding.rule === found.finding.rule).length - 1,
  }));
}

/** The worst finding first, then what runs. Within that, account by account and by spend. */
export function inReadingOrder(lines: PortfolioLine[]): PortfolioLine[] {
  const rankOf = ({ campaign, findings }: PortfolioLine) =>
    Math.max(campaign.state === 'running' ? -1 : -2, ...findings.map(severityRank));
  return lines
    .map((line) => ({ line, rank: rankOf(line) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ line }) => line);
}

function assessment({ standing, benchmark, figures, state }: CampaignReview, wording: Wording): string {
  const { say, result, results } = wording;
  if (!figures)
    return state === 'running'
      ? say('Not enough data: no delivery was reported.', "Données insuffisantes : aucune diffusion n'a été indiquée.")
      : say('It is not running.', 'Elle ne diffuse pas.');
  if (standing === 'better' || standing === 'worse') return `${standingWords(standing, benchmark, wording)}.`;
  if (standing === 'unclear' || standing === 'no_benchmark') return `${standingWords('unclear', benchmark, wording)}.`;
  return {
    not_enough_data: say(
      `Not enough data to judge its cost per ${result}.`,
      `Données insuffisantes pour juger son coût par ${result}.`,
    ),
    not_measured: say(
      `It optimises for something other than ${results}, so they do not judge it.`,
      `Elle optimise autre chose que des ${results}, qui ne permettent donc pas de la juger.`,
    ),
    doubtful_results: say(
      `Its ${results} cannot be trusted until its tracking has been checked.`,
      `Son nombre de résultats n'est pas fiable tant que son suivi n'a pas été vérifié.`,
    ),
  }[standing];
}

export function presentLine({ account, campaign, findings }: PortfolioLine, voice: Voice) {
  const { figures, standing } = campaign;
  const classified = (classification: Classification) =>
    findings
      .filter((finding) => ruleOf(finding).classification === classification)
      .map((finding) => ({
        findingId: findingId(account.id, finding),
        severity: ruleOf(finding).severity,
        text: summaryOf({ account, finding }, voice),
      }));
  const text = assessment(campaign, wordingFor(voice, account.currency, campaign.name, campaign.resultKind));
  const isJudged = ['better', 'worse', 'unclear'].includes(standing);
  return {
    ...campaign,
    accountId: account.id,
    currency: account.currency,
    daysWithData: figures?.days ?? 0,
    ...(figures && {
      ...figures,
      costPerResult: ratio(figures.spend, figures.results),
      roas: figures.revenue > 0 ? ratio(figures.revenue, figures.spend) : null,
    }),
    assessment: isJudged || campaign.state !== 'running' ? text : undefined,
    providerIssues: classified('provider_issue'),
    policyDifferences: classified('policy_difference'),
    hypotheses: classified('hypothesis'),
    unknowns: [...classified('unknown'), ...(isJudged || campaign.state !== 'running' ? [] : [{ text }])],
  };
}
