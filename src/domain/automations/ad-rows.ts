import type { AdAccount } from '../access/account.js';
import type { ResultKind } from '../reporting/figures.js';
import type { Value } from './conditions.js';
import type { FieldOf } from './fields.js';
import type { Row } from './reading.js';
import type { Measure, Series } from './series.js';

/** An account, campaign, ad group or ad, with what is known of it beside its figures. */
export interface Subject extends Pick<Row, 'key' | 'name' | 'target'> {
  campaignName: string | null;
  state: 'running' | 'paused' | 'idle';
  resultKind: ResultKind;
  /** It optimises for something else than `resultKind`. */
  isUnmeasured: boolean;
  /** Its conversions have stopped, or the platform's figures disagree. */
  isDoubtful: boolean;
  benchmarkCost: number | null;
  dailyBudget: number | null;
}

/** The days that one account's rows are summed over, as places in its series. */
export interface Window {
  account: AdAccount;
  /** What an amount of its currency weighs. */
  unit: number;
  series: Series;
  /** The results of each subject's ads, where it has ads under it. */
  ofAds: Series | undefined;
  start: number;
  end: number;
  /** Where the days end whose conversions have had time to arrive, and those that are over. */
  settledEnd: number;
  wholeEnd: number;
  /** As many days before them are all synced, to compare with. */
  hasDaysBefore: boolean;
}

type Field = FieldOf<'ad_metrics'>;

/** What each field reads besides spend. `results` stands for whichever measure a campaign's objective counts. */
export const READS: Partial<Record<Field, (Measure | 'results')[]>> = {
  results: ['results'],
  costPerResult: ['results'],
  resultsChangePercent: ['results'],
  revenue: ['revenue', 'results'],
  roas: ['revenue', 'results'],
  conversions: ['conversions', 'results'],
  purchases: ['purchases', 'results'],
  leads: ['leads', 'results'],
  impressions: ['impressions'],
  clicks: ['clicks'],
  ctr: ['clicks', 'impressions'],
  cpc: ['clicks'],
  cpm: ['impressions'],
};

const MICROS = 1e6;
const over = (amount: number | null, base: number | null) => (amount === null || !base ? null : amount / base);
const changePercent = (now: number | null, before: number | null) =>
  now === null || !before ? null : (100 * (now - before)) / before;

const FIGURES: Record<Field, (row: AdRow) => Value> = {
  spend: (row) => row.spend(),
  settledSpend: (row) => row.spend(row.window.start, row.window.settledEnd),
  results: (row) => row.results(),
  costPerResult: (row) => over(row.spend(), row.results()),
  benchmarkCost: ({ subject }) => subject.benchmarkCost,
  revenue: (row) => over(row.converted('revenue'), MICROS),
  roas: (row) => over(row.converted('revenue'), row.sum('spend')),
  conversions: (row) => row.converted('conversions'),
  purchases: (row) => row.converted('purchases'),
  leads: (row) => row.converted('leads'),
  impressions: (row) => row.sum('impressions'),
  clicks: (row) => row.sum('clicks'),
  ctr: (row) => over(100 * row.sum('clicks'), row.sum('impressions')),
  cpc: (row) => over(row.spend(), row.sum('clicks')),
  cpm: (row) => over(1000 * row.spend(), row.sum('impressions')),
  dailyBudget: ({ subject }) => subject.dailyBudget,
  budgetUsedPercent(row) {
    // A day in progress would dilute the others.
    const { start, wholeEnd } = row.window;
    const days = Math.max(1, wholeEnd - start);
    return over(100 * row.spend(start, start + days), (row.subject.dailyBudget ?? 0) * days);
  },
  spendChangePercent: (row) => row.change('spend'),
  resultsChangePercent: (row) => (row.results() === null ? null : row.change(row.subject.resultKind)),
  resultKind: ({ subject }) => subject.resultKind,
  name: ({ subject }) => subject.name,
  campaignName: ({ subject }) => subject.campaignName,
};

/** A replay makes hundreds of thousands of these, so each works a figure out only when it is asked for. */
export class AdRow implements Row {
  constructor(
    readonly subject: Subject,
    readonly window: Window,
    private readonly place: number,
  ) {}

  get weight() {
    return this.spend() / this.window.unit;
  }
  get key() {
    return this.subject.key;
  }
  get name() {
    return this.subject.name;
  }
  get target() {
    return this.subject.target;
  }
  get account() {
    return this.window.account;
  }
  get currency() {
    return this.window.account.currency;
  }

  get(field: string): Value {
    return FIGURES[field as Field](this);
  }

  sum(measure: Measure, start = this.window.start, end = this.window.end): number {
    return this.window.series.sum(measure, this.place, start, end);
  }

  spend(start?: number, end?: number): number {
    return this.sum('spend', start, end) / MICROS;
  }

  /** Null where tracking is in doubt, or its ads report what its own rows lack. */
  converted(measure: Measure): number | null {
    const { ofAds, start, end } = this.window;
    const lacks = (one: Measure) => ofAds && this.sum(one) === 0 && ofAds.sum(one, this.place, start, end) > 0;
    return this.subject.isDoubtful || lacks(measure) || lacks(this.subject.resultKind) ? null : this.sum(measure);
  }

  results(): number | null {
    return this.subject.isUnmeasured ? null : this.converted(this.subject.resultKind);
  }

  /** Its whole days against as many before them. */
  change(measure: Measure): number | null {
    const { start, wholeEnd, hasDaysBefore } = this.window;
    if (!hasDaysBefore) return null;
    return changePercent(this.sum(measure, start, wholeEnd), this.sum(measure, 2 * start - wholeEnd, start));
  }

  afterwards() {
    const { end, series } = this.window;
    const { isUnmeasured, resultKind } = this.subject;
    const results = isUnmeasured ? null : this.sum(resultKind, end, series.length);
    return { spend: this.spend(end, series.length), results };
  }
}
