import type { Voice } from '../../language.js';
import { ratio, rounded } from '../figures.js';
import { benchmarkWords, standingWords } from './benchmark.js';
import { type BudgetAdvice, type BudgetReason, LACKS_DATA, RECOMMENDATIONS } from './budget-advice.js';
import { type BudgetOwner, budgetOf, ownerName } from './budget-owners.js';
import { type Wording, wordingFor } from './rule.js';
import type { Snapshot, Tally } from './snapshot.js';

function explain({ reason, benchmark }: BudgetAdvice, { standard }: Snapshot, wording: Wording): string {
  const { say, result, results } = wording;
  const mark = benchmark ? benchmarkWords(benchmark, wording) : '';
  const [cheaper, dearer] = [standingWords('better', benchmark, wording), standingWords('worse', benchmark, wording)];
  const middling = `${standingWords('unclear', benchmark, wording)}.`;
  const lacking = (en: string, fr: string) => say(`Not enough data: ${en}.`, `Données insuffisantes : ${fr}.`);
  const sentences: Record<BudgetReason, string> = {
    not_running: say(
      'It is not running, so its budget changes nothing.',
      "Rien n'est diffusé, son budget ne change donc rien.",
    ),
    account_blocked: say('The ad account cannot deliver.', 'Le compte publicitaire ne peut pas diffuser.'),
    incomplete_data: lacking(
      'the latest days are not all synced; run integrations_sync',
      'les derniers jours ne sont pas tous synchronisés ; lancez integrations_sync',
    ),
    no_delivery: lacking(
      'it is switched on, but no delivery was reported last week',
      "malgré son statut actif, aucune diffusion n'a été indiquée la semaine dernière",
    ),
    results_stopped: say(
      `Its ${results} stopped while its clicks went on. Check the tracking first.`,
      `Ses ${results} ont cessé alors que ses clics continuent. Vérifiez d'abord le suivi.`,
    ),
    figures_disagree: say(
      `The campaign and its ads report different numbers of ${results}.`,
      `La campagne et ses publicités n'indiquent pas les mêmes ${results}.`,
    ),
    not_measured: lacking(
      `it optimises for something other than ${results}`,
      `son optimisation vise autre chose que des ${results}`,
    ),
    too_new: lacking('it has not delivered in both weeks', 'sa diffusion ne couvre pas les deux semaines'),
    no_results: say(
      `Two weeks brought no ${result}, although ${mark} would have bought several.`,
      `Deux semaines ont donné 0 ${result}, alors que ${mark} en laissait attendre plusieurs.`,
    ),
    recently_changed: say(
      'Its budget was changed in the last seven days. Let a whole week pass on it.',
      'Son budget a changé ces sept derniers jours. Laissez passer une semaine entière.',
    ),
    above_target: `${dearer}.`,
    recovering: dearer + say(', but not in the last week.', ', mais pas sur la dernière semaine.'),
    above_account:
      dearer +
      say(
        '. That may be the price of its job: a target would tell.',
        ". C'est peut-être le prix de son rôle : une cible le dirait.",
      ),
    worsened: say(
      `Its cost per ${result} rose from one week to the next, beyond chance. See performance_diagnose.`,
      `Son coût par ${result} a monté d'une semaine à l'autre, au-delà du hasard. Voir performance_diagnose.`,
    ),
    too_few_results: lacking(
      `it takes ${standard.minResults} ${results} to judge`,
      `il faut ${standard.minResults} ${results} pour juger`,
    ),
    no_benchmark: middling,
    learning:
      cheaper +
      say(', but a change now would restart its learning.', ', mais un changement relancerait son apprentissage.'),
    held_back: cheaper + say(', and its budget is what limits it.', ", et c'est son budget qui le limite."),
    budget_not_spent:
      cheaper +
      say(', but nothing shows that its budget limits it.', ', mais rien ne montre que son budget le limite.'),
    within_range: middling,
  };
  return sentences[reason];
}

function factsOf(
  { week, previousWeek, budgetUsed, isConstrained }: BudgetAdvice,
  { say, money, voice, counted }: Wording,
): string[] {
  const bought = ({ spend, results: count }: Tally) => `${money(spend)} ${say('for', 'pour')} ${counted(count)}`;
  const facts: string[] = [];
  if (week.days > 0) facts.push(say(`Last week: ${bought(week)}.`, `Semaine dernière : ${bought(week)}.`));
  if (previousWeek.days > 0)
    facts.push(say(`The week before: ${bought(previousWeek)}.`, `Semaine précédente : ${bought(previousWeek)}.`));
  if (budgetUsed !== null)
    facts.push(
      say(
        `It spent ${voice.percent(budgetUsed)} of its present daily budget.`,
        `La dépense atteint ${voice.percent(budgetUsed)} du budget quotidien actuel.`,
      ),
    );
  if (isConstrained)
    facts.push(
      say('The platform reports it as limited by budget.', 'La plateforme indique une limitation par le budget.'),
    );
  return facts;
}

function hypothesesOf({ reason, benchmark }: BudgetAdvice, { say, results }: Wording): string[] {
  if (reason === 'results_stopped' || reason === 'no_results')
    return [say('Its pixel or tag may not be firing.', 'Son pixel ou sa balise ne se déclenche peut-être pas.')];
  if (reason !== 'held_back') return [];
  const more = say(
    `More budget should bring more ${results}, probably at a higher cost each.`,
    'Plus de budget devrait apporter davantage de résultats, sans doute à un coût unitaire plus élevé.',
  );
  const flattered = say(
    'If it reaches people who already know the brand, some would have converted anyway.',
    'Si son audience connaît déjà la marque, une partie aurait converti de toute façon.',
  );
  return benchmark?.source === 'account' ? [more, flattered] : [more];
}

function unknownsOf({ type, entities }: BudgetOwner, { week, previousWeek }: BudgetAdvice, { say }: Wording): string[] {
  const unknowns: string[] = [];
  const missing = 14 - week.days - previousWeek.days;
  if (type === 'shared_budget')
    unknowns.push(
      say(
        `Campaigns on this shared budget: ${entities.length}, judged together. Google decides its split, and it can only be changed in Google Ads.`,
        `Campagnes sur ce budget partagé : ${entities.length}, jugées ensemble. Google en décide la répartition, et il ne se modifie que dans Google Ads.`,
      ),
    );
  else if (missing > 0)
    unknowns.push(
      say(
        `Days without a row: ${missing} of 14. They are not counted as zeros.`,
        `Jours sans ligne : ${missing} sur 14. Ils ne comptent pas pour zéro.`,
      ),
    );
  if (!entities[0].fields.dailyBudget)
    unknowns.push(
      say(
        'The platform paces a lifetime budget, so its daily spend says nothing of demand.',
        'La plateforme étale un budget global : sa dépense quotidienne ne dit rien de la demande.',
      ),
    );
  return unknowns;
}

const weekOf = ({ days, spend, results, revenue }: Tally) =>
  days > 0
    ? {
        spend: rounded(spend),
        results: rounded(results),
        costPerResult: ratio(spend, results),
        roas: revenue > 0 ? ratio(revenue, spend) : null,
      }
    : null;

export function presentAdvice(
  owner: BudgetOwner,
  advice: BudgetAdvice,
  snapshot: Snapshot,
  voice: Voice,
  currency: string,
) {
  const { reason, cost, benchmark } = advice;
  const [{ resultKind, fields }] = owner.campaigns;
  const wording = wordingFor(voice, currency, ownerName(owner), resultKind);
  const recommendation = RECOMMENDATIONS[reason];
  const verb = voice.say(
    recommendation,
    { maintain: 'maintenir', increase: 'augmenter', reduce: 'réduire', investigate: 'examiner' }[recommendation],
  );
  return {
    entityType: owner.type,
    entityId: owner.id,
    name: ownerName(owner),
    campaignIds: owner.campaigns.map(({ id }) => id),
    objective: fields.objective ?? null,
    ...budgetOf(owner),
    recommendation,
    reason,
    enoughData: !LACKS_DATA.includes(reason),
    summary: `${wording.name}${voice.say(':', ' :')} ${verb}. ${explain(advice, snapshot, wording)}`,
    resultKind,
    lastWeek: weekOf(advice.week),
    previousWeek: weekOf(advice.previousWeek),
    costInterval: cost && { low: rounded(cost.low), high: Number.isFinite(cost.high) ? rounded(cost.high) : null },
    benchmark: benchmark && { ...benchmark, cost: rounded(benchmark.cost) },
    facts: factsOf(advice, wording),
    hypotheses: hypothesesOf(advice, wording),
    unknowns: unknownsOf(owner, advice, wording),
  };
}

/** What holds for every recommendation on the account. */
export function accountUnknowns({ windows, client }: Snapshot, voice: Voice): string[] {
  const { settledWeek, week } = windows;
  return [
    settledWeek.to < week.to &&
      voice.say(
        `Conversions after ${settledWeek.to} are still arriving, so those days are shown but not judged.`,
        `Les conversions d'après le ${settledWeek.to} arrivent encore : ces jours sont affichés mais pas jugés.`,
      ),
    !(client?.targetCpa ?? client?.targetRoas) &&
      voice.say(
        'This account has no target, so profit is unknown and campaigns are compared with each other. accounts_targets sets one.',
        "Ce compte n'a pas de cible : la rentabilité est inconnue et les campagnes sont comparées entre elles. accounts_targets en fixe une.",
      ),
    Boolean(client?.monthlyBudget) &&
      voice.say(
        'An increase must also fit the monthly budget: see pacing_review.',
        'Une hausse doit aussi tenir dans le budget mensuel : voir pacing_review.',
      ),
  ].filter((sentence) => typeof sentence === 'string');
}
