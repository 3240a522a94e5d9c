import type { Principal } from '../domain/access/principal.js';
import type { Deps } from '../services/deps.js';
import { visibleEntries } from '../services/knowledge/entries.js';

interface Prompt {
  name: string;
  title: string;
  description: string;
  text: string;
}

const PROPOSE = 'Check it with changes_propose and dryRun, then propose it as one batch and give me the approval link.';

const COMMON_JOBS: Prompt[] = [
  {
    name: 'weekly_review',
    title: 'Weekly review',
    description: 'What changed in the last seven days, and what to do about it',
    text:
      'Review last week. Start with pacing_review and findings_review. Use reporting_overview, then its entityIds for the campaigns that spent most, to ' +
      'compare their last 7 days with the 7 before. Check changes_history for changes that could explain a ' +
      'difference. If a store or billing is connected, set store_revenue or saas_performance beside what the platforms claim. ' +
      'Give the three things that matter most, keep facts apart from guesses, and say where data is ' +
      'missing. Propose nothing yet.',
  },
  {
    name: 'cut_waste',
    title: 'Cut waste',
    description: 'Find spend without results, and propose pausing or cutting it',
    text:
      `Find campaigns and ad groups that spent without the results that their objective aims at. Leave out ` +
      `those with too little spend to judge, and any whose figures carry a note. Work out the pauses or cuts ` +
      `that you would make. ${PROPOSE} On Google Ads, also read search_terms_review, and propose negatives for the ` +
      `wasted terms with google_ads_edit.`,
  },
  {
    name: 'scale_winners',
    title: 'Scale winners',
    description: 'Propose raising the budgets that return most',
    text:
      `Find the budgets with the best return that held over both of the last two weeks. Use budget_recommend ` +
      `to judge each account's budgets. Work out raises of at most 20%, paid for by cuts to the weakest where you ` +
      `can. ${PROPOSE}`,
  },
  {
    name: 'check_changes',
    title: 'Check recent changes',
    description: 'What was proposed, what landed, and how it did',
    text:
      'Go through actions_recent. List first what needs a person: anything awaiting approval, uncertain or ' +
      'unverified. For what landed, compare the observed results before and after, without claiming that the ' +
      'change caused the difference.',
  },
];

const ARGUMENTS = [
  { name: 'details', description: 'Anything to add, such as an account or a period', required: false },
];

const useOnly = (what: string, ids: string[]) => (ids.length > 0 ? [`Use only these ${what}: ${ids.join(', ')}`] : []);

/** A command has no underscore, so a shortcut cannot take a common job's name. */
async function promptsFor(deps: Deps, principal: Principal): Promise<Prompt[]> {
  if (principal.credentialKind === 'account_token' || !principal.scopes.includes('read')) return [];
  const shortcuts = (await visibleEntries(deps, principal)).filter(({ kind }) => kind === 'shortcut');
  return [
    ...COMMON_JOBS,
    ...shortcuts.map(({ command, name, description, prompt, metaAccountIds, integrationConnectionIds }) => ({
      name: command,
      title: name,
      description: description || name,
      text: [
        prompt,
        ...useOnly('accountIds', metaAccountIds),
        ...useOnly('connectionIds', integrationConnectionIds),
      ].join('\n\n'),
    })),
  ];
}

export const listPrompts = async (deps: Deps, principal: Principal) =>
  (await promptsFor(deps, principal)).map(({ name, title, description }) => ({
    name,
    title,
    description,
    arguments: ARGUMENTS,
  }));

export async function getPrompt(deps: Deps, principal: Principal, name: string, given: Record<string, string> = {}) {
  const prompt = (await promptsFor(deps, principal)).find((one) => one.name === name);
  if (!prompt) return undefined;
  const text = [prompt.text, given.details].filter(Boolean).join('\n\n');
  return {
    description: prompt.description,
    messages: [{ role: 'user' as const, content: { type: 'text' as const, text } }],
  };
}
