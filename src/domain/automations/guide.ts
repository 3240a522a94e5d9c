import { NUMBER_OPERATORS, TEXT_OPERATORS } from './conditions.js';
import { FIELDS, type FieldKind, type SourceType } from './fields.js';

const ABOUT: Record<SourceType, string> = {
  ad_metrics:
    'level: account, campaign, ad_group, ad, or budget (whatever owns a daily budget). days: 0 to 30 whole days, default 7. includeToday. ' +
    'status: running (default) or paused. results are what the objective counts. settledSpend leaves out days whose conversions may still arrive. ' +
    "benchmarkCost is the client's target, or else the account's usual cost per result. Changes compare with as many days before.",
  findings: 'A row for each entity of each finding, as in findings_review.',
  pacing: "A row for each client's month, as in pacing_review.",
  signals: 'One row, for the Signal, as in signals_review.',
  store: 'A row for each store. days: 1 to 30 whole days, default 1.',
  search_terms: 'The wasted terms of search_terms_review. days: 7 to 60, default 30.',
};

const describeField = ([field, kind]: [string, FieldKind]) =>
  kind === 'number' || kind === 'percent' ? field : `${field} (${typeof kind === 'string' ? kind : kind.join(' / ')})`;

/** The definition's format, for a model or a person who is to write one. */
export const GUIDE = {
  definition:
    '{schedule, accountIds?, platform?, sources, steps}. Up to 5 sources and 5 steps. Without accountIds, every account that its author reaches. ' +
    'Create from any template, then save your own definition.',
  schedule: '{timeZone, at: ["HH:MM"] or everyHours: 1, 2, 3, 4, 6, 8 or 12, days?: ["mon", "tue"]}',
  source: '{id, type, its options, conditions, match?: all or any}. Steps act on the rows that meet the conditions.',
  condition:
    `{field, op, value, times?}. Figures take ${NUMBER_OPERATORS.join(' ')}. Texts take ${TEXT_OPERATORS.join(', ')}. ` +
    'Money is {"USD": 50, "EUR": 45}. With times, value is a multiple of that other field. An unknown figure never matches.',
  sources: Object.entries(FIELDS).map(([type, fields]) => ({
    type,
    about: ABOUT[type as SourceType],
    fields: Object.entries(fields).map(describeField).join(', '),
  })),
  steps: [
    {
      type: 'propose',
      about:
        'source; change: pause, resume, budget or negative_keyword; for budget, percent (20, -20) and limit? (money: never past it); ' +
        'maxChanges, default 10; cooldownHours, default 24. Makes an ordinary proposal, which needs approval.',
    },
    {
      type: 'message',
      about:
        'channelId? from channels_manage (without it, the message is only kept with the run); text?; sources?; cooldownHours, default 24, ' +
        'before a row is told again; always, to send even with nothing new. Tells of rows, earlier steps and missing data.',
    },
    {
      type: 'model',
      about: 'prompt; sources?; always. Has read tools. A later message carries its answer. Only if model.configured.',
    },
    {
      type: 'any step',
      about: 'onlyIf?: sources that must each find something. unless?: sources that must each find nothing.',
    },
  ],
};
