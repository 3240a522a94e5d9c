import type { PolicySettings } from '../../../domain/changes/policy/settings.js';
import type { StandardSettings } from '../../../domain/reporting/findings/standard.js';

/** A setting as a person reads it. */
export interface Term {
  section: string;
  label: string;
  hint?: string;
  /** Words for its values, where their names are not enough. */
  words?: Record<string, string>;
  /** It lists ids, which may be those of any account. */
  namesIds?: true;
}

const within =
  (section: string) =>
  (label: string, hint?: string, more?: Partial<Term>): Term => ({ section, label, hint, ...more });

const approval = within('Approval');
const single = within('Limits on one change');
const cumulative = within('Limits over time');

const APPROVERS = {
  words: {
    requester: 'The requester',
    any_admin: 'Any owner or admin',
    second_person: 'A second person',
  },
};
const AMOUNT = 'A currency and an amount, such as USD 500.';

export const POLICY_TERMS: Record<keyof PolicySettings, Term> = {
  mode: approval('Mode', 'In automatic mode, policy approves small pauses and decreases. All else still asks.', {
    words: { ask: 'Ask a person', suggest: 'Suggest only, never write', automatic: 'Automatic for what saves money' },
  }),
  approver: approval(
    'Who approves',
    'Always an owner or admin. The requester is the person whose agent proposed it.',
    APPROVERS,
  ),
  expiryMinutes: approval('Minutes to decide', 'After that a proposal expires.'),
  largeChangeFrom: approval('A change is large from', `The daily budget that it moves. ${AMOUNT}`),
  largeChangeApprover: approval('Who approves a large change', 'If nobody is named, as for any other.', APPROVERS),
  automaticMaxRows: approval('Most rows approved automatically', 'Only in automatic mode.'),
  maxChangePercent: single('Largest move of a budget or bid, %', 'Up or down.'),
  dailyBudgetCeiling: single('Highest daily budget', AMOUNT),
  increaseNeedsResults: single('An increase needs results', 'Spend and results in the last 7 whole days.'),
  maxBlockedConversionsPercent: single(
    'Conversions that negatives may block, %',
    'As a share of those of recent search terms.',
  ),
  protectedEntities: single(
    'Protected campaigns, ad sets and ads',
    "Ids. Nothing under them can be changed. An account's add to the workspace's.",
    { namesIds: true },
  ),
  windowHours: cumulative('Window, in hours', 'Increases within it add up.'),
  entityIncreasePercent: cumulative('Rise of one budget or bid, %', 'From where it began the window.'),
  accountIncreasePercent: cumulative("Rise of an account's budgets, %", 'Net of decreases.'),
  accountIncreaseAllowance: cumulative('Or this amount, if it is more', AMOUNT),
};

const creative = within('Creative');
const targeting = within('Targeting');
const tracking = within('Tracking');
const fatigue = within('Fatigue');
const results = within('Results and budgets');
const WEEKLY = 'Impressions for each person in a week.';

export const STANDARD_TERMS: Record<keyof StandardSettings, Term> = {
  minAdsPerAdSet: creative('Fewest ads in an ad set'),
  minHeadlines: creative('Fewest headlines', 'In a responsive ad.'),
  minDescriptions: creative('Fewest descriptions', 'In a responsive ad.'),
  minAdStrength: creative('Lowest ad strength', 'As Google rates it.'),
  unwantedEnhancements: creative('Unwanted enhancements', "By Meta's names."),
  allowedCountries: targeting('Allowed countries', 'Codes such as US, GB. With none, any.'),
  unwantedNetworks: targeting('Unwanted networks', 'Of audience_network, messenger, display, search_partners.'),
  placements: targeting('Placements on Meta'),
  requiredUrlTags: tracking('Required URL tags'),
  metaUrlTags: tracking('URL tags on Meta', 'A fix takes what an ad lacks from here.'),
  googleUrlTags: tracking('URL tags on Google', 'A fix takes what an ad lacks from here.'),
  googleNeedsUrlTags: tracking(
    'Google ads need URL tags',
    'Auto-tagging needs none. They are used if half of the ads have some.',
    {
      words: { where_used: 'Where they are used' },
    },
  ),
  pixelIds: tracking('Expected pixels', 'Ids. With none, any.', { namesIds: true }),
  silentDays: tracking('Days of silence before a finding'),
  minImpressions: fatigue('Fewest impressions to judge'),
  clickRateDropPercent: fatigue('Drop in click rate, %'),
  fatigueFrequency: fatigue('Frequency that suggests fatigue', WEEKLY),
  maxFrequency: fatigue('Highest frequency', WEEKLY),
  maxAudienceFrequency: fatigue('Highest frequency for a custom audience', WEEKLY),
  clickCostRisePercent: fatigue('Rise in cost per click, %'),
  conversionRateDropPercent: fatigue('Drop in conversion rate, %'),
  minResults: results('Fewest results to judge'),
  targetTolerancePercent: results('Tolerance around a target, %'),
  peerGapPercent: results('Gap to similar campaigns, %'),
  budgetUsedPercent: results('A budget is used up from, %'),
  disabledRules: within('Rules')('Rules that are switched off', 'By their ids, which are listed below.'),
};
