import { requirePlatform } from '../../../../domain/access/require-platform.js';
import type { CampaignDescription } from '../../../../domain/campaigns/description.js';
import { ENTITY_NOUNS, type Entity } from '../../../../domain/campaigns/entity.js';
import { pickFields } from '../../../../domain/campaigns/fields.js';
import { type Fault, type Launch, LaunchRefusal } from '../../../../domain/campaigns/launch.js';
import { buildLaunch, faultsOfSize } from '../../../../domain/campaigns/planning/build.js';
import type { AccountFacts } from '../../../../domain/campaigns/planning/site.js';
import { withoutSpareUploads } from '../../../../domain/changes/launch-tree.js';
import { keptRows, type LaunchFacts, type Plan, type PlanRow } from '../../../../domain/changes/plan.js';
import { rowTitle } from '../../../../domain/changes/preview.js';
import { unique } from '../../../../domain/collections.js';
import { dayIn } from '../../../../domain/days.js';
import { Refusal } from '../../../../domain/refusal.js';
import { plural } from '../../../../domain/text.js';
import { earliest } from '../../../../domain/time.js';
import type { AccountClient } from '../../../../providers/platform.js';
import type { ConnectedAccount } from '../../../../store/access/accounts.js';
import { listProposalsById, type Proposal } from '../../../../store/changes/proposals.js';
import { openAccount, tierOf } from '../../../access/account-client.js';
import { openLibrary } from '../../../creatives/library.js';
import type { Deps } from '../../../deps.js';
import { readAccountFacts } from './account-facts.js';
import { checkStillBuildable } from './recheck.js';
import { planMissingRows, type Remainder } from './resume.js';
import { validateOnMeta } from './validate.js';

export interface LaunchOptions {
  title?: string;
  /** Earlier actions for the same description. Nothing that they created is created again, even if they landed. */
  resumes?: string[];
}

function titleOf(rows: PlanRow[]): string {
  const ofType = (type: string) => rows.filter(({ entity }) => entity.type === type);
  const [campaign, ...otherCampaigns] = ofType('campaign');
  const parts = (['campaign', 'ad_group', 'ad'] as const)
    .filter((type) => ofType(type).length > 0)
    .map((type) =>
      type === 'campaign' && otherCampaigns.length === 0
        ? `campaign "${campaign?.entity.name}"`
        : plural(ofType(type).length, ENTITY_NOUNS[type]),
    );
  return rows[0] && rows.length === 1
    ? rowTitle(rows[0])
    : `Create ${new Intl.ListFormat('en-GB').format(parts)}, paused`;
}

const parentsIn = (entities: (Entity | null)[]): LaunchFacts['existing'] =>
  Object.fromEntries(
    entities.flatMap((one) =>
      one && one.type !== 'ad'
        ? [[one.id, pickFields(one.fields, ['name', 'status', 'dailyBudget', 'lifetimeBudget'])]]
        : [],
    ),
  );

function namesFor(rows: PlanRow[], { pages, pixels, audiences, languages }: AccountFacts): Record<string, string> {
  const used = new Set(rows.flatMap((row) => row.steps.flatMap(({ set }) => Object.values(set).flat())));
  return Object.fromEntries(
    [...pages, ...pixels, ...audiences, ...languages]
      .filter(({ id }) => used.has(id))
      .map(({ id, name }) => [id, name]),
  );
}

/** The rows name a post only by its id, and the approver must see what it shows. */
async function postsFor({ launching }: AccountClient, rows: PlanRow[]): Promise<LaunchFacts['posts']> {
  const ids = unique(rows.flatMap((row) => row.steps.flatMap(({ set }) => set.postId ?? [])));
  return ids.length > 0 ? launching?.readPosts(ids) : undefined;
}

function planOfLaunch({ rows, notes, reused }: Remainder, known: LaunchFacts, lasting: string[], title?: string): Plan {
  const needed = withoutSpareUploads(rows);
  const taken = [...reused.values()];
  return {
    version: 1,
    title: title ?? titleOf(needed),
    rows: needed,
    notes: [...notes, ...lasting],
    launch: {
      ...known,
      attemptNotes: notes,
      existing: { ...known.existing, ...parentsIn(taken.map(({ live }) => live)) },
      reused: [...known.reused, ...taken.map(({ type, id }) => ({ type, id }))],
    },
  };
}

const refused = (faults: Fault[], placed: Launch['placed'] = []): Launch => ({
  plan: { version: 1, title: '', rows: [], notes: [] },
  placed,
  faults,
});

/** Checks a description against the account and Meta's rules, and plans it. It returns faults, and writes nothing. */
export async function draftLaunch(
  deps: Deps,
  account: ConnectedAccount,
  description: CampaignDescription,
  options: LaunchOptions = {},
): Promise<Launch> {
  requirePlatform(account, 'meta', 'On Google Ads, use google_ads_build.');
  const tooLarge = faultsOfSize(description);
  if (tooLarge.length > 0) return refused(tooLarge);
  const { client } = await openLibrary(deps, account, 'write');
  const resumes = (await listProposalsById(deps.db, options.resumes ?? [])).filter(({ accountIds }) =>
    accountIds.includes(account.id),
  );
  const day = dayIn(account.timeZone, earliest([deps.clock.now(), ...resumes.map(({ createdAt }) => createdAt)]));

  const facts = await readAccountFacts(deps, account, client, description, day);
  const built = buildLaunch(description, facts);
  const rest =
    resumes.length > 0 || built.faults.every(isAboutRoom)
      ? await planMissingRows(deps, account, built.rows, { roots: built.roots, resumes })
      : undefined;
  const placed = built.placed.map((one) => {
    const existingId = rest?.reused.get(one.rowId ?? '')?.id;
    return existingId ? { ...one, rowId: null, existingId } : one;
  });
  // What an earlier attempt made must not count twice towards a limit, nor be held to a date that has since passed.
  const faults = rest?.reused.size
    ? buildLaunch(description, { ...facts, built: new Set(rest.reused.keys()) }).faults
    : built.faults;
  if (!rest || faults.length > 0) return refused(faults, placed);

  const checked = await validateOnMeta(client, await tierOf(deps, account), rest.rows, placed);
  if (checked.faults.length > 0) return refused(checked.faults, placed);
  const notes = [...built.notes, ...checked.notes];
  const existing = parentsIn([...facts.existing.values()]);
  const known = {
    roots: built.roots,
    existing,
    reused: [],
    names: namesFor(rest.rows, facts),
    posts: await postsFor(client, rest.rows),
    timeZone: account.timeZone,
  };
  return { plan: planOfLaunch(rest, known, notes, options.title), placed, faults: [] };
}

const isAboutRoom = ({ code }: Fault) => code === 'ad_set_full' || code === 'campaign_full';

/** As `draftLaunch`, but it refuses a description with faults, or with nothing left to create. */
export async function planLaunch(...request: Parameters<typeof draftLaunch>): Promise<Launch> {
  const launch = await draftLaunch(...request);
  if (launch.faults.length > 0) throw new LaunchRefusal(launch.faults);
  if (launch.plan.rows.length === 0)
    throw new Refusal(
      'no_change',
      `There is nothing to create that does not exist already. ${launch.plan.notes.join(' ')}`.trim(),
    );
  return launch;
}

/** What a closed launch did not build, of the rows that its approver kept. */
export async function planLaunchAgain(
  deps: Deps,
  account: ConnectedAccount,
  proposal: Proposal,
  excludedRowIds: string[],
): Promise<Plan> {
  const { plan } = proposal;
  const known = plan.launch ?? { roots: [], existing: {}, reused: [] };
  const rest = await planMissingRows(deps, account, keptRows(plan, excludedRowIds), {
    roots: known.roots,
    resumes: [proposal],
  });
  const parents = await checkStillBuildable(deps, account, rest.rows);
  const lasting = rest.rows.length > 0 ? plan.notes.filter((note) => !known.attemptNotes?.includes(note)) : [];
  const posts = await postsFor(openAccount(deps, account, 'read'), rest.rows);
  return planOfLaunch(rest, { ...known, existing: { ...known.existing, ...parentsIn(parents) }, posts }, lasting);
}
