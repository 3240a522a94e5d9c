import type { AdAccount } from '../../domain/access/account.js';
import { publicValue } from '../../domain/campaigns/fields.js';
import { previewOf } from '../../domain/changes/atomic-preview.js';
import { isCreation, isMeasurable } from '../../domain/changes/measurable.js';
import { atomicStepOf, type PlanRow, updatesOf } from '../../domain/changes/plan.js';
import { changesOf } from '../../domain/changes/preview.js';
import { isOpen } from '../../domain/changes/status.js';
import type { Voice } from '../../domain/language.js';
import { toMajor } from '../../domain/money.js';
import { type CostVerdict, compareCosts, outcomeOf } from '../../domain/reporting/cost-comparison.js';
import { type ResultKind, ratio, roundCount } from '../../domain/reporting/figures.js';
import { Z_95 } from '../../domain/reporting/intervals.js';
import { quoted, resultNoun } from '../../domain/reporting/result-words.js';
import { abridged } from '../../domain/text.js';
import type { ObservedRow } from '../../store/changes/schema.js';
import type { ProposalView, RowView } from './proposal-view.js';

export const STANDINGS = ['measured', 'pending', 'failed', 'unconfirmed', 'skipped'] as const;
export type Standing = (typeof STANDINGS)[number];

/** Why a row has no measured result. */
const CAUSES = {
  awaiting_approval: ['pending', 'It is waiting for approval.', 'Elle attend une approbation.'],
  under_way: [
    'pending',
    'It is approved, and not yet confirmed on the platform.',
    'Elle est approuvée, mais pas encore confirmée sur la plateforme.',
  ],
  not_yet_observed: [
    'pending',
    'It was applied, and its results are not measured yet.',
    'Elle est appliquée, et ses résultats ne sont pas encore mesurés.',
  ],
  blocked: ['failed', 'It was blocked, and not applied.', "Elle a été bloquée, et n'est pas appliquée."],
  failed: ['failed', 'It could not be applied.', "Elle n'a pas pu être appliquée."],
  uncertain: [
    'unconfirmed',
    'It may or may not have been applied. A person must settle it.',
    'On ne sait pas si elle a été appliquée. Une personne doit trancher.',
  ],
  unverified: [
    'unconfirmed',
    'The platform accepted it, but reading it back did not confirm it.',
    "La plateforme l'a acceptée, mais la relecture ne l'a pas confirmée.",
  ],
  declined: ['skipped', 'It was declined.', 'Elle a été refusée.'],
  expired: ['skipped', 'Nobody approved it in time.', "Personne ne l'a approuvée à temps."],
  withdrawn: ['skipped', 'It was withdrawn.', 'Elle a été retirée.'],
  suggested: ['skipped', 'It was approved as a suggestion only.', "Elle n'a été approuvée qu'à titre de suggestion."],
  excluded: ['skipped', 'The approver left it out.', "Elle a été écartée lors de l'approbation."],
  skipped: ['skipped', 'It was never tried.', "Elle n'a jamais été tentée."],
  created: [
    'skipped',
    'It created something new, which has no baseline.',
    'Elle a créé un élément nouveau, qui est sans référence.',
  ],
  no_single_subject: [
    'skipped',
    'It was applied, but not to one running campaign, group or ad, so it has no result of its own.',
    "Elle est appliquée, mais pas à une seule campagne, un seul groupe ou une seule annonce en cours : elle n'a pas de résultat propre.",
  ],
  undone: [
    'skipped',
    'It was undone before it could be measured.',
    'Elle a été annulée avant de pouvoir être mesurée.',
  ],
  not_observed: [
    'skipped',
    'It was applied, but its results could not be measured.',
    "Elle est appliquée, mais ses résultats n'ont pas pu être mesurés.",
  ],
} as const satisfies Record<string, readonly [Standing, string, string]>;
type Cause = keyof typeof CAUSES;

const isCause = (name: string): name is Cause => Object.hasOwn(CAUSES, name);

function causeOf({ status, observations }: ProposalView, { row, state, steps }: RowView): Cause {
  if (status === 'suggested' && state !== 'excluded') return 'suggested';
  if (state === null) return isCause(status) ? status : 'under_way';
  if (isOpen(state)) return 'under_way';
  if (isCause(state)) return state;
  if (!isMeasurable(row)) return isCreation(row) ? 'created' : 'no_single_subject';
  if (steps.some((step) => step.revertedBy)) return 'undone';
  return observations.length === 0 || observations.some((one) => one.status === 'pending')
    ? 'not_yet_observed'
    : 'not_observed';
}

function presentSide({ figures, ...period }: ObservedRow['before'], kind: ResultKind) {
  if (!figures) return period;
  const { spend, results } = outcomeOf(figures, kind);
  return {
    ...period,
    spend,
    results: roundCount(results),
    costPerResult: ratio(spend, results),
    revenue: toMajor(figures.revenue),
  };
}

export interface ReviewContext {
  account: AdAccount;
  conversionLagDays: number;
  /** For a row that recorded no evidence. */
  resultKindOf(row: RowView['row']): ResultKind;
  voice: Voice;
}

/** An observation is kept as it was measured, when its last days still lacked their late conversions. */
function verdictOn({ before, after }: ObservedRow, days: number, kind: ResultKind, lagDays: number): CostVerdict {
  if (!before.figures || !after.figures) return 'not_enough_data';
  const [earlier, later] = [outcomeOf(before.figures, kind), outcomeOf(after.figures, kind)];
  const verdict = compareCosts(later, earlier, kind, Z_95);
  if (verdict !== 'dearer' || kind === 'linkClicks') return verdict;
  // So it is dearer only if it still is with those days' spend left out.
  const settled = { ...later, spend: (later.spend * Math.max(0, days - lagDays)) / days };
  return compareCosts(settled, earlier, kind, Z_95) === 'dearer' ? 'dearer' : 'not_enough_data';
}

function reading(
  observed: ObservedRow,
  days: number,
  kind: ResultKind,
  verdict: CostVerdict,
  { account, voice }: ReviewContext,
) {
  const side = ({ figures }: ObservedRow['before']) => {
    if (!figures) return voice.say('no reported delivery', 'aucune diffusion rapportée');
    const spend = voice.money(figures.spend, account.currency);
    return `${spend} ${voice.say('for', 'pour')} ${voice.number(figures[kind])} ${resultNoun(voice, kind, figures[kind])}`;
  };
  const cost = {
    cheaper: voice.say(
      'The cost per result is lower, beyond chance.',
      'Le coût par résultat est plus bas, au-delà du hasard.',
    ),
    dearer: voice.say(
      'The cost per result is higher, beyond chance.',
      'Le coût par résultat est plus élevé, au-delà du hasard.',
    ),
    no_clear_difference: voice.say(
      'The difference in cost per result is within chance.',
      "L'écart de coût par résultat peut tenir au hasard.",
    ),
    not_enough_data: voice.say(
      'There is not enough data to compare the cost per result.',
      'Pas assez de données pour comparer le coût par résultat.',
    ),
  }[verdict];
  return voice.say(
    `Over ${days} ${days === 1 ? 'day' : 'days'}, ${side(observed.after)}, against ${side(observed.before)} before. ${cost}`,
    `Sur ${days} ${days === 1 ? 'jour' : 'jours'}, ${side(observed.after)}, contre ${side(observed.before)} avant. ${cost}`,
  );
}

const MOST_EDIT_LINES = 10;

/** An edit can hold thousands of keywords, so only the start of it is told. */
function changesIn(row: PlanRow) {
  const atomic = atomicStepOf(row);
  if (!atomic)
    return updatesOf(row)
      .flatMap(changesOf)
      .map(({ field, before, after }) => ({
        field,
        before: publicValue(field, before),
        after: publicValue(field, after),
      }));
  const shown = (items: string[] = []) => abridged(items, MOST_EDIT_LINES) || null;
  return (isCreation(row) ? [] : previewOf(atomic, row.account.currency))
    .flatMap(({ lines }) => lines)
    .slice(0, MOST_EDIT_LINES)
    .map(({ label, before, after }) => ({ field: label, before: shown(before), after: shown(after) }));
}

/** One row of an action, in exactly one standing. */
export function reviewRow(view: ProposalView, rowView: RowView, context: ReviewContext) {
  const { voice } = context;
  const { row, steps, reasons } = rowView;
  const resultKind = row.evidence?.resultKind ?? context.resultKindOf(row);
  const applied = steps.flatMap(({ appliedAt }) => appliedAt?.toISOString() ?? []).sort();
  const common = {
    actionId: view.proposal.id,
    rowId: row.id,
    entityType: row.entity.type,
    entityId: row.entity.id,
    entityName: row.entity.name,
    changes: changesIn(row),
    appliedAt: applied.at(-1),
    undoneBy: steps.find((step) => step.revertedBy)?.revertedBy ?? undefined,
    baseline: row.evidence ? { ...row.evidence, spend: toMajor(row.evidence.spend) } : undefined,
  };
  const name = `${quoted(voice, row.entity.name)}${voice.say(':', ' :')}`;
  const isWatched = rowView.state === 'verified' && isMeasurable(row);
  const seen = view.observations.flatMap(({ days, rows }) => {
    const observed = rows.find(({ rowId }) => rowId === row.id);
    return observed
      ? { days, observed, verdict: verdictOn(observed, days, resultKind, context.conversionLagDays) }
      : [];
  });
  const unseen = view.observations.filter(({ days }) => isWatched && !seen.some((one) => one.days === days));
  const isAwaited = ({ status }: { status: string }) => status === 'pending' && !common.undoneBy;
  const outlook = {
    pendingObservations: unseen.filter(isAwaited).map(({ days, dueAt }) => ({ days, dueAt: dueAt.toISOString() })),
    skippedObservations: unseen.filter((one) => !isAwaited(one)).map(({ days }) => ({ days })),
  };

  const longest = seen.at(-1);
  if (longest) {
    const summary = reading(longest.observed, longest.days, resultKind, longest.verdict, context);
    const observations = seen.map(({ days, observed, verdict }) => ({
      days,
      before: presentSide(observed.before, resultKind),
      after: presentSide(observed.after, resultKind),
      verdict,
    }));
    return {
      standing: 'measured' as Standing,
      sentence: `${name} ${summary}`,
      ...common,
      summary,
      resultKind,
      observations,
      ...outlook,
    };
  }
  const cause = causeOf(view, rowView);
  const [standing, en, fr] = CAUSES[cause];
  return {
    standing: standing as Standing,
    sentence: `${name} ${voice.say(en, fr)}`,
    ...common,
    cause,
    summary: voice.say(en, fr),
    ...outlook,
    reasonCodes: reasons.map(({ code }) => code),
    // Reasons are recorded in English.
    reason: voice.language === 'en' ? reasons.map(({ message }) => message).join(' ') || undefined : undefined,
  };
}
