import type { Voice } from '../../domain/language.js';
import { compareCosts, outcomeOf } from '../../domain/reporting/cost-comparison.js';
import { type FatigueLimits, judgeFatigue } from '../../domain/reporting/fatigue.js';
import { Z_95 } from '../../domain/reporting/intervals.js';
import { quoted, resultNoun } from '../../domain/reporting/result-words.js';
import type { AdEvidence } from './ad-evidence.js';
import { presentFatigue } from './window.js';

export const adName = ({ ad }: AdEvidence, voice: Voice): string => quoted(voice, ad.fields.name ?? ad.id);

const hasCopy = ({ ad: { fields } }: AdEvidence) =>
  Boolean(fields.headline ?? fields.primaryText ?? fields.description);

/** Against the rest of its own ad group, which shares its audience and its goal. */
function judgeCost({ totals, adGroupTotals, resultKind }: AdEvidence) {
  if (!totals || !adGroupTotals) return 'not_enough_data';
  const [own, all] = [outcomeOf(totals, resultKind), outcomeOf(adGroupTotals, resultKind)];
  // A platform can report results on the ads that it leaves off their parent's row.
  if (all.results < own.results) return 'not_enough_data';
  return compareCosts(own, { spend: all.spend - own.spend, results: all.results - own.results }, resultKind, Z_95);
}

export function reviewAd(evidence: AdEvidence, limits: FatigueLimits, voice: Voice) {
  const { account, ad, totals, period, resultKind, frequency } = evidence;
  const [versusAdGroup, fatigue] = [judgeCost(evidence), presentFatigue(judgeFatigue(evidence, limits), frequency)];
  const [facts, hypotheses, unknowns]: [string[], string[], string[]] = [[], [], []];

  if (totals) {
    const [spend, results] = [voice.money(totals.spend, account.currency), voice.number(totals[resultKind])];
    const noun = resultNoun(voice, resultKind, totals[resultKind]);
    facts.push(
      voice.say(`It spent ${spend} for ${results} ${noun}.`, `Elle a dépensé ${spend} pour ${results} ${noun}.`),
    );
  } else
    facts.push(
      voice.say(
        `No delivery was reported from ${period.from} to ${period.to}.`,
        `Aucune diffusion n'est rapportée du ${period.from} au ${period.to}.`,
      ),
    );
  if (ad.review === 'disapproved') facts.push(voice.say('The platform rejected it.', "La plateforme l'a refusée."));

  const costs = {
    cheaper: voice.say(
      'Its results cost less than those of the other ads in its ad group.',
      'Ses résultats coûtent moins cher que ceux des autres annonces de son groupe.',
    ),
    dearer: voice.say(
      'Its results cost more than those of the other ads in its ad group.',
      'Ses résultats coûtent plus cher que ceux des autres annonces de son groupe.',
    ),
    no_clear_difference: voice.say(
      'Its cost per result is within chance of the other ads in its ad group.',
      "L'écart de coût par résultat avec les autres annonces de son groupe peut tenir au hasard.",
    ),
    not_enough_data: voice.say(
      'There is not enough data to compare it with other ads in its ad group.',
      "Pas assez de données pour la comparer à d'autres annonces de son groupe.",
    ),
  };
  (versusAdGroup === 'not_enough_data' ? unknowns : facts).push(costs[versusAdGroup]);

  if (fatigue.verdict === 'fatigued' || fatigue.verdict === 'declining') {
    const fall = voice.percent(-(fatigue.clickRateChangePercent ?? 0) / 100);
    facts.push(
      voice.say(
        `Its click rate fell by ${fall} in three weeks.`,
        `Son taux de clic a baissé de ${fall} en trois semaines.`,
      ),
    );
    const times = voice.number(frequency ?? 0, 1);
    hypotheses.push(
      fatigue.verdict === 'fatigued'
        ? voice.say(
            `People may be tired of it: each saw it ${times} times in the last week.`,
            `L'audience s'en lasse peut-être : chaque personne l'a vue ${times} fois la dernière semaine.`,
          )
        : voice.say(
            'The audience, the placements or the competition may have changed: repetition is not known to explain the fall.',
            "L'audience, les placements ou la concurrence ont peut-être changé : rien n'indique que la répétition explique la baisse.",
          ),
    );
  }
  if (fatigue.verdict === 'not_enough_data')
    unknowns.push(
      voice.say('There is not enough data to judge fatigue.', "Pas assez de données pour juger de l'usure."),
    );
  if (!hasCopy(evidence)) unknowns.push(voice.say('Its copy is not available.', "Son texte n'est pas disponible."));
  return { versusAdGroup, fatigue, facts, hypotheses, unknowns };
}
