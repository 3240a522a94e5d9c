import { type Day, daysBetween, lengthOf } from '../../days.js';
import { quoted } from '../result-words.js';
import { type Change, driversAmong, hasEveryDay, type Metric, type Side } from './diagnosis.js';
import type { Wording } from './rule.js';
import type { Tally } from './snapshot.js';

export interface Contributor {
  entityType: 'campaign' | 'adset';
  entityId: string;
  name: string;
  before: Pick<Tally, 'spend' | 'results'> | null;
  after: Pick<Tally, 'spend' | 'results'> | null;
}

export interface Diagnosis {
  before: Side;
  after: Side;
  changes: Change[];
  /** Those whose results moved most come first. */
  contributors: Contributor[];
  /** The last day whose conversions have had time to arrive. */
  settledTo: Day;
  /** The ads report results that the figures leave out, or the action was never reported. */
  doubt: 'figures_disagree' | 'action_not_reported' | 'not_measured' | null;
  /** Changes of a budget, bid or status in the platform's log, from the first day to the last. */
  editCount: number;
}

const isSentence = (sentence: unknown): sentence is string => typeof sentence === 'string';

function describeChange(
  { metric, before, after, changePercent }: Change,
  { say, money, voice, result, results }: Wording,
): string | null {
  const percent = (value: number) => voice.percent(value / 100);
  const metrics: Partial<Record<Metric, [string, (value: number) => string]>> = {
    spend: [say('Spend', 'Dépense'), money],
    results: [say(`Results (${results})`, `Résultats (${results})`), (value) => voice.number(value)],
    costPerResult: [say(`Cost per ${result}`, `Coût par ${result}`), money],
    cpm: ['CPM', money],
    ctrPercent: [say('Click rate', 'Taux de clic'), percent],
    conversionRatePercent: [say('Conversion rate', 'Taux de conversion'), percent],
  };
  const [label, show] = metrics[metric] ?? [];
  if (!show || before === null || after === null || changePercent === null) return null;
  const change = `${changePercent > 0 ? '+' : ''}${percent(changePercent)}`;
  return say(
    `${label}: from ${show(before)} to ${show(after)} (${change}).`,
    `${label} : de ${show(before)} à ${show(after)} (${change}).`,
  );
}

/** What a factor's move suggests, and how to find out. */
function lead({ metric, before, after }: Change, { say }: Wording): { hypothesis: string; check?: string } {
  const rose = (after ?? 0) > (before ?? 0);
  if (metric === 'cpm')
    return {
      hypothesis: rose
        ? say(
            'Impressions became dearer: more competition, or a narrower audience.',
            'Les impressions ont renchéri : plus de concurrence, ou une audience plus étroite.',
          )
        : say(
            'Impressions became cheaper: less competition, or other placements.',
            "Les impressions coûtent moins : moins de concurrence, ou d'autres placements.",
          ),
      check: say(
        'Compare the periods by placement with performance_period.',
        'Comparez les périodes par placement avec performance_period.',
      ),
    };
  if (metric === 'ctrPercent')
    return rose
      ? {
          hypothesis: say(
            'More of the audience clicks: a stronger creative, or a better-suited audience.',
            "L'audience clique davantage : une création plus forte, ou une audience mieux choisie.",
          ),
        }
      : {
          hypothesis: say(
            'Less of the audience clicks: the creatives may be wearing out.',
            "L'audience clique moins : les créations s'usent peut-être.",
          ),
          check: say(
            'Look for worn-out ads with findings_review, family fatigue.',
            'Cherchez les publicités usées avec findings_review, famille fatigue.',
          ),
        };
  if (rose)
    return {
      hypothesis: say(
        'More clicks convert: a better offer or page, or an event that now fires twice.',
        'Plus de clics convertissent : une meilleure offre ou page, ou un événement désormais compté deux fois.',
      ),
      check: say('Compare with your own orders.', 'Comparez avec vos propres commandes.'),
    };
  return {
    hypothesis:
      after === 0
        ? say(
            'Clicks go on but none converts: the pixel, the tag or the checkout may be broken.',
            'Les clics continuent mais aucun ne convertit : le pixel, la balise ou le paiement est peut-être en panne.',
          )
        : say(
            'Fewer clicks convert: the page, the offer, stock or tracking may have changed.',
            "Moins de clics convertissent : la page, l'offre, le stock ou le suivi a peut-être changé.",
          ),
    check: say(
      'Make a test conversion, and compare with your own orders.',
      'Faites une conversion de test et comparez avec vos propres commandes.',
    ),
  };
}

function coverageUnknown(side: Side, { say }: Wording): string | null {
  const { period, gaps, tally } = side;
  const span = say(`from ${period.from} to ${period.to}`, `du ${period.from} au ${period.to}`);
  if (gaps.length > 0)
    return say(
      `The days ${span} are not all synced, so nothing is compared.`,
      `Les jours ${span} ne sont pas tous synchronisés : rien n'est donc comparé.`,
    );
  if (hasEveryDay(side)) return null;
  const missing = lengthOf(period) - (tally?.days ?? 0);
  return say(
    `Days without a row ${span}: ${missing}. They are not counted as zeros, so totals are not compared.`,
    `Jours sans ligne ${span} : ${missing}. Ils ne comptent pas pour zéro : les totaux ne sont donc pas comparés.`,
  );
}

/** Whether a fall in results could be no more than the conversions that the last days have yet to bring. */
function mayBeLag({ after: { period }, changes, settledTo }: Diagnosis): boolean {
  const cost = changes.find(({ metric }) => metric === 'costPerResult');
  const settledShare = Math.max(0, daysBetween(period.from, settledTo) + 1) / lengthOf(period);
  const leastRise = 1 + (cost?.lowPercent ?? -100) / 100;
  return leastRise > 1 && leastRise * settledShare <= 1;
}

function verdictOn(diagnosis: Diagnosis, minResults: number, { say, result, results }: Wording): string {
  const { before, after, changes, doubt } = diagnosis;
  const cost = changes.find(({ metric }) => metric === 'costPerResult');
  if (!before.tally || !after.tally || before.gaps.length + after.gaps.length > 0)
    return say('Not enough data to compare these periods.', 'Données insuffisantes pour comparer ces périodes.');
  if (mayBeLag(diagnosis))
    return say(
      `Not enough data yet: late conversions could explain the rise in cost per ${result}.`,
      `Données encore insuffisantes : des conversions tardives pourraient expliquer la hausse du coût par ${result}.`,
    );
  if (cost?.beyondChance && !doubt) {
    if (after.tally.results === 0)
      return say(
        `The ${results} stopped, beyond what chance explains.`,
        `Les ${results} ont cessé, au-delà de ce que le hasard explique.`,
      );
    const [en, fr] =
      (cost.lowPercent ?? 0) >= 0 && (cost.highPercent ?? 1) > 0 ? ['rose', 'monté'] : ['fell', 'baissé'];
    return say(
      `The cost per ${result} ${en}, beyond what chance explains.`,
      `Le coût par ${result} a ${fr}, au-delà de ce que le hasard explique.`,
    );
  }
  if (doubt || Math.min(before.tally.results, after.tally.results) < minResults)
    return say(
      `Not enough data to say whether the cost per ${result} changed.`,
      `Données insuffisantes pour dire si le coût par ${result} a changé.`,
    );
  return say(
    `The cost per ${result} moved no more than chance explains.`,
    `Le coût par ${result} n'a pas bougé plus que le hasard ne l'explique.`,
  );
}

export function explainDiagnosis(diagnosis: Diagnosis, minResults: number, wording: Wording) {
  const { before, after, changes, contributors, settledTo, doubt, editCount } = diagnosis;
  const { say, voice, results } = wording;
  const leads = driversAmong(changes)
    .filter(({ metric }) => metric !== 'conversionRatePercent' || !mayBeLag(diagnosis))
    .map((change) => lead(change, wording));
  const [mover] = contributors;
  const moved =
    mover?.before &&
    mover.after &&
    contributors.length > 1 &&
    !doubt &&
    hasEveryDay(before) &&
    hasEveryDay(after) &&
    mover.before.results !== mover.after.results &&
    [mover.before, mover.after].map((side) => voice.number(side.results));
  const lopsided = contributors.filter((one) => !one.before || !one.after).length;
  const coverage = [before, after].map((side) => coverageUnknown(side, wording)).filter(isSentence);
  const lag =
    after.period.to > settledTo &&
    say(
      `Conversions after ${settledTo} are still arriving, so the later period looks worse than it will end.`,
      `Les conversions d'après le ${settledTo} arrivent encore : la seconde période paraît moins bonne qu'elle ne le sera.`,
    );
  const doubted =
    doubt &&
    {
      figures_disagree: say(
        `The ads report ${results} that the campaign's figure leaves out. Do not read it as none.`,
        `Les publicités indiquent des ${results} que le chiffre de la campagne omet. N'y lisez pas un zéro.`,
      ),
      action_not_reported: say(
        'That action type was reported in neither period. reporting_overview lists those that were.',
        "Ce type d'action n'apparaît dans aucune période. reporting_overview liste ceux qui existent.",
      ),
      not_measured: say(
        `No ${results} were reported in either period. If it optimises for another event, give its actionType.`,
        `Aucun résultat de ce type (${results}) dans les deux périodes. Si un autre événement est visé, indiquez son actionType.`,
      ),
    }[doubt];
  const movedMost =
    moved &&
    say(
      `${quoted(voice, mover.name)} moved most: from ${moved[0]} to ${moved[1]} ${results}.`,
      `${quoted(voice, mover.name)} a le plus bougé : de ${moved[0]} à ${moved[1]} ${results}.`,
    );
  const facts = [
    ...changes.map((change) => describeChange(change, wording)),
    movedMost,
    editCount > 0 &&
      say(
        `Logged changes of a budget, bid or status in this time: ${editCount}.`,
        `Changements de budget, d'enchère ou de statut consignés sur cette durée : ${editCount}.`,
      ),
  ].filter(isSentence);
  const headline = changes
    .filter(({ metric }) => ['spend', 'results', 'costPerResult'].includes(metric))
    .map((change) => describeChange(change, wording));
  const [likeliest] = leads;
  return {
    answer: [
      verdictOn(diagnosis, minResults, wording),
      ...headline,
      movedMost,
      likeliest && `${say('Hypothesis.', 'Hypothèse.')} ${likeliest.hypothesis}`,
      ...coverage,
      doubted,
      lag,
    ]
      .filter(isSentence)
      .join(' '),
    facts,
    hypotheses: leads.map(({ hypothesis }) => hypothesis),
    unknowns: [
      ...coverage,
      doubted,
      lag,
      lopsided > 0 &&
        say(
          `Entities with rows in only one period: ${lopsided}. The mix changed, which moves rates by itself.`,
          `Entités présentes dans une seule période : ${lopsided}. La composition a changé, ce qui suffit à déplacer les taux.`,
        ),
      lengthOf(after.period) % 7 !== 0 &&
        daysBetween(before.period.from, after.period.from) % 7 !== 0 &&
        say(
          'The periods hold different days of the week.',
          'Les périodes ne couvrent pas les mêmes jours de la semaine.',
        ),
      say(
        'These figures show what moved together, not what caused it.',
        'Ces chiffres montrent ce qui a bougé ensemble, pas la cause.',
      ),
    ].filter(isSentence),
    verifyNext: [
      before.gaps.length + after.gaps.length > 0 &&
        say(
          'Run integrations_sync, or read these dates live with performance_period.',
          'Lancez integrations_sync, ou lisez ces dates en direct avec performance_period.',
        ),
      ...leads.map(({ check }) => check),
      editCount > 0 && say('Read the changes with changes_history.', 'Consultez les changements avec changes_history.'),
      lag &&
        say(
          'Compare again once the last conversions are in.',
          'Refaites la comparaison une fois les dernières conversions arrivées.',
        ),
    ].filter(isSentence),
  };
}
