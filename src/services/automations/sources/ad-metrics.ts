import { type AdAccount, coverageOf } from '../../../domain/access/account.js';
import { AdRow, READS, type Subject, type Window } from '../../../domain/automations/ad-rows.js';
import type { SourceOf } from '../../../domain/automations/definition.js';
import type { FieldOf } from '../../../domain/automations/fields.js';
import { shownFields } from '../../../domain/automations/presenting.js';
import { type Reading, unitOf } from '../../../domain/automations/reading.js';
import { type Measure, Series } from '../../../domain/automations/series.js';
import { ENTITY_NOUNS } from '../../../domain/campaigns/entity.js';
import { present, unique } from '../../../domain/collections.js';
import { addDays, gapsIn, lengthOf } from '../../../domain/days.js';
import type { MetricLevel } from '../../../domain/reporting/figures.js';
import { abridged, plural } from '../../../domain/text.js';
import { listDays, listDaysOfAds } from '../../../store/automations/figures.js';
import type { Db } from '../../../store/database.js';
import type { Span } from '../../../store/reporting/metrics.js';
import { platformOf } from '../../access/account-client.js';
import type { Deps } from '../../deps.js';
import { inBatches } from '../../reporting/batches.js';
import { type AccountReview, reviewsOf } from '../../reporting/reviews.js';
import { endsADayEarly, freshAmong, isADayBehind } from '../freshness.js';
import { listSubjects } from './ad-subjects.js';
import { merged, type Reader } from './reader.js';

type AdMetrics = SourceOf<'ad_metrics'>;

const NOUNS = { ...ENTITY_NOUNS, budget: 'budget' };

/** Only what is judged or shown is read. */
function measuresFor(source: AdMetrics, subjects: Subject[]): Measure[] {
  const kinds = unique(subjects.map(({ resultKind }) => resultKind));
  const read = shownFields(source).flatMap((field) => READS[field as FieldOf<'ad_metrics'>] ?? []);
  return unique<Measure>(['spend', ...read.flatMap((measure) => (measure === 'results' ? kinds : measure))]);
}

const levelOf = ({ target }: Subject): MetricLevel => target?.type ?? 'account';

const compares = (source: AdMetrics) => shownFields(source).some((field) => field.endsWith('ChangePercent'));

function spanOf({ id, coveredTo }: AdAccount, source: AdMetrics, depth: number): Span {
  const to = present(coveredTo, 'day of the last sync');
  return { accountId: id, from: addDays(to, -depth - source.days * (compares(source) ? 2 : 1)), to };
}

/** One account's subjects of one level, with their figures. */
type Loaded = { subjects: Subject[] } & Pick<Window, 'series' | 'ofAds'>;

/** Reads a level of several accounts at once, and then gives any one of them its part. */
async function loadLevel(db: Db, spans: Span[], level: MetricLevel, measures: Measure[]) {
  const [days, daysOfAds] = await Promise.all([
    listDays(db, spans, level, measures),
    level === 'campaign' || level === 'ad_group' ? listDaysOfAds(db, spans, level, measures) : undefined,
  ]);
  return (span: Span, all: Subject[]): Loaded => {
    const subjects = all.filter((subject) => levelOf(subject) === level);
    // An account has one row a day, whatever id its platform gives that row.
    const ids = subjects.map(({ target }) => target?.id ?? days.get(span.accountId)?.[0]?.ids[0] ?? '');
    const seriesOf = (rows: typeof days) => new Series(ids, lengthOf(span), measures, rows.get(span.accountId) ?? []);
    return { subjects, series: seriesOf(days), ofAds: daysOfAds && seriesOf(daysOfAds) };
  };
}

async function loadAccounts(deps: Deps, reviews: AccountReview<'campaigns'>[], source: AdMetrics, depth: number) {
  const listed = await listSubjects(deps.db, reviews, source.level);
  const accounts = reviews.map(({ account }, index) => ({
    account,
    span: spanOf(account, source, depth),
    // What ran on a past day may be in any state now.
    subjects: (listed[index] ?? []).filter(({ state }) => depth > 0 || state === source.status),
  }));
  const spans = accounts.map(({ span }) => span);
  const all = accounts.flatMap(({ subjects }) => subjects);
  const measures = measuresFor(source, all);
  const parts = await Promise.all(unique(all.map(levelOf)).map((level) => loadLevel(deps.db, spans, level, measures)));
  return accounts.map(({ account, span, subjects }) => {
    const levels = parts.map((partOf) => partOf(span, subjects));
    return historyOf(deps, source, { account, span, levels, depth });
  });
}

function historyOf(
  deps: Deps,
  source: AdMetrics,
  { account, span, levels, depth }: { account: AdAccount; span: Span; levels: Loaded[]; depth: number },
) {
  const { days, includeToday, status } = source;
  const { conversionLagDays } = platformOf(deps, account.platform).reporting;
  const [unit, isComparing] = [unitOf(account.currency), compares(source)];

  return (daysAgo: number): Reading => {
    const day = addDays(span.to, -daysAgo);
    const leftOut = (why: string) => ({ rows: [], gaps: [`"${account.name}" was left out. ${why}`], notes: [] });
    const gapsOver = (length: number) => gapsIn({ from: addDays(day, -length), to: day }, coverageOf(account));
    const [gap] = gapsOver(days);
    if (gap) return leftOut(`Its figures from ${gap.from} to ${gap.to} are not synced.`);
    const isBehind = depth === 0 && isADayBehind(account, deps.clock.now());
    // A longer period is still much the same one. "Today" or "yesterday" would be another day altogether.
    if (isBehind && days <= 1) return leftOut('It has not been synced since its midnight.');
    const hasDaysBefore = isComparing && gapsOver(2 * days).length === 0;
    const today = lengthOf(span) - 1 - daysAgo;
    const rows: AdRow[] = [];
    let silent = 0;
    for (const { subjects, series, ofAds } of levels) {
      const bounds = {
        start: today - days,
        end: today + Number(includeToday),
        settledEnd: today - conversionLagDays,
        wholeEnd: today,
      };
      const window: Window = { account, unit, series, ofAds, hasDaysBefore, ...bounds };
      subjects.forEach((subject, place) => {
        const isWanted =
          daysAgo === 0 || !subject.target
            ? subject.state === status
            : series.sum('spend', place, today, today + 1) > 0;
        if (!isWanted) return;
        if (series.sum('rows', place, window.start, window.end) > 0) rows.push(new AdRow(subject, window, place));
        else silent++;
      });
    }
    const doubted = unique(
      rows.filter(({ subject }) => subject.isDoubtful).map(({ subject }) => `"${subject.campaignName}"`),
    );
    const notes = [
      isBehind && endsADayEarly(account.name),
      silent > 0 &&
        `"${account.name}": no figures were reported${source.level === 'account' ? '' : ` for ${plural(silent, NOUNS[source.level])}`}, which is not taken as zero.`,
      doubted.length > 0 &&
        `"${account.name}": results are not believed in ${abridged(doubted, 3)}, where tracking looks broken. See findings_review.`,
    ];
    return { rows, gaps: [], notes: notes.filter((note) => typeof note === 'string') };
  };
}

export const readAdMetrics: Reader<'ad_metrics'> = async (deps, territory, source, depth) => {
  const { accounts, gaps } = freshAmong(territory.accounts, deps.clock.now());
  const reviews = await reviewsOf(deps, accounts, ['campaigns']);
  const histories = await inBatches(reviews, (batch) => loadAccounts(deps, batch, source, depth));
  return (daysAgo) =>
    merged(
      gaps,
      histories.map((on) => on(daysAgo)),
    );
};
