import { unique } from '../collections.js';
import { Refusal } from '../refusal.js';
import { clipped } from '../text.js';
import { ACTION_RULES, type Action, type ActionType } from './actions.js';

export const AGGREGATE_SOURCES = ['get_account_state', 'get_signal_health', 'get_performance'] as const;
export type AggregateSource = (typeof AGGREGATE_SOURCES)[number];

/** Each speaks only of the asset of one action, of this type. */
const BOUND_TO = {
  'get-creative-library': 'duplicate_ad_with_creative',
  'staged-asset-manifest': 'upload_asset',
} as const satisfies Record<string, ActionType>;
export type BoundSource = keyof typeof BOUND_TO;

export const SOURCES = [...AGGREGATE_SOURCES, ...(Object.keys(BOUND_TO) as BoundSource[])] as const;

export interface Citation {
  source_tool: AggregateSource | BoundSource;
  fields_used: string[];
  action_index?: number;
  /** The window of `get_performance` that the agent read. */
  days?: number;
}

export interface Measurability {
  status: string;
  reason: string | null;
  quantitative_citations_allowed: boolean;
}

/** What the server found when it read a cited source itself. */
export interface Capture {
  service: string;
  level: 'account' | 'signal' | 'asset';
  data: object;
  /** Where the source holds reconciliation figures: the path to them, and whether they may be cited. */
  figures?: { under: string[]; window: { days: number; since: string; until: string }; measurability: Measurability };
}

export interface Provenance extends Citation {
  source_service: string;
  scope_level: Capture['level'];
  /** What each cited field held. */
  observed: { field: string; value: unknown }[];
  observed_at: string;
  reporting_window: NonNullable<Capture['figures']>['window'] | null;
  measurability: Measurability | null;
  /** No source chooses a target, or says how one performs. */
  target_selection: 'human_supplied';
}

const MOST_VALUE_LENGTH = 600;

/** Signals count events for a whole dataset, so they know none of this. */
const TARGET_STATE = /(?:^|_)(campaign|ad_?set|ad_?group|ad(?!_account)|target|cpa|spend|budget|learning)s?(?:_|$)/;

/** What a history that cannot be measured still tells. Any other field of it is a quantity. */
const NOT_QUANTITIES = [
  'scope',
  'period',
  'measurability',
  'latest_report_date',
  'data_source',
  'marketing_api_called',
  'generated_at',
];

export const isBound = (source: Citation['source_tool']): source is BoundSource => source in BOUND_TO;

/** `daily[0].gap` and `daily.0.gap` are the same path. */
const keysOf = (path: string): string[] => path.replace(/\[(\d+)\]/g, '.$1').split('.');

const wordsOf = (path: string) =>
  path
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();

/** The restrictions that need no capture. */
export function checkCitations(citations: Citation[], actions: Action[]): void {
  citations.forEach(({ source_tool: source, fields_used: paths, action_index: index, days }, position) => {
    const refuse = (code: string, field: string, why: string) =>
      new Refusal(code, `evidence[${position}].${field}: ${why}`);
    if (days && source !== 'get_performance')
      throw refuse('evidence_out_of_scope', 'days', `${source} has no window to choose. Leave days out.`);
    if (isBound(source)) {
      const wanted = BOUND_TO[source];
      if (index === undefined || actions[index]?.type !== wanted)
        throw refuse(
          'evidence_action_mismatch',
          'action_index',
          `${source} needs the index, from 0, of the ${wanted} action that it supports.`,
        );
      return;
    }
    if (index !== undefined)
      throw refuse(
        'evidence_action_mismatch',
        'action_index',
        `${source} speaks of the whole account. Leave action_index out.`,
      );
    const spending = actions.find(({ type }) => ACTION_RULES[type].affectsSpend);
    if (source === 'get_signal_health' && spending) {
      const why = `get_signal_health is a diagnosis, and cannot support a batch that holds ${spending.type}. Cite get_performance.`;
      throw refuse('diagnostic_evidence', 'source_tool', why);
    }
    const claim = paths.find((path) => TARGET_STATE.test(wordsOf(path)));
    if (claim) {
      const why = `"${claim}" claims something that ${source} cannot know: the state of a campaign, ad set or ad, or its CPA, spend, budget or learning. Remove it.`;
      throw refuse('evidence_out_of_scope', 'fields_used', why);
    }
  });
}

/** The value at a path, or else the keys that there are where the path leaves the data. */
function follow(data: unknown, keys: string[]): { value: unknown } | { choices: string[] } {
  const [key, ...rest] = keys;
  if (key === undefined) return { value: data };
  const entries = Object.entries(typeof data === 'object' ? (data ?? {}) : {}).filter(
    ([, value]) => value !== undefined,
  );
  const found = entries.find(([name]) => name === key);
  return found ? follow(found[1], rest) : { choices: entries.map(([name]) => name) };
}

function isQuantity(keys: string[], under: string[]): boolean {
  const overlaps = keys.slice(0, under.length).every((key, depth) => key === under[depth]);
  return overlaps && !NOT_QUANTITIES.includes(keys[under.length] ?? '');
}

function shortened(value: unknown): unknown {
  const text = JSON.stringify(value);
  return text.length > MOST_VALUE_LENGTH ? `${clipped(text, MOST_VALUE_LENGTH)}…` : value;
}

/** Holds a citation to the capture, and records what the capture said. */
export function provenanceOf(
  citation: Citation,
  position: number,
  { service, level, data, figures }: Capture,
  now: Date,
): Provenance {
  const paths = unique(citation.fields_used);
  const observed = paths.map((field) => {
    const refuse = (code: string, why: string) =>
      new Refusal(code, `evidence[${position}].fields_used: "${field}" ${why}`);
    const keys = keysOf(field);
    if (figures && !figures.measurability.quantitative_citations_allowed && isQuantity(keys, figures.under)) {
      const instead = [...figures.under, 'measurability'].join('.');
      throw refuse(
        'evidence_not_measurable',
        `cannot be cited while the history is not measurable (${figures.measurability.reason}). Cite ${instead} instead.`,
      );
    }
    const found = follow(data, keys);
    if ('value' in found) return { field, value: shortened(found.value) };
    const choices = found.choices.length > 0 ? ` At that place it has: ${found.choices.slice(0, 20).join(', ')}.` : '';
    throw refuse('evidence_field_missing', `is not in a fresh capture of ${citation.source_tool}.${choices}`);
  });
  return {
    ...citation,
    fields_used: paths,
    source_service: service,
    scope_level: level,
    observed,
    observed_at: now.toISOString(),
    reporting_window: figures?.window ?? null,
    measurability: figures?.measurability ?? null,
    target_selection: 'human_supplied',
  };
}
