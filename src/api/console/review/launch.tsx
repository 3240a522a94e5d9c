import type { ComponentChildren } from 'preact';
import { differences, namesIn, pickFields } from '../../../domain/campaigns/fields.js';
import {
  type AdSetBranch,
  type Branch,
  createStepOf,
  isLaunchRow,
  treeOf,
} from '../../../domain/changes/launch-tree.js';
import type { PlanRow } from '../../../domain/changes/plan.js';
import { hasSucceeded } from '../../../domain/changes/status.js';
import { indexBy } from '../../../domain/collections.js';
import { canonicalJson } from '../../../domain/digest.js';
import { plural } from '../../../domain/text.js';
import type { ProposalView } from '../../../services/changes/proposal-view.js';
import { AdCard, Carried, type Launching, RowHeading, Settings, shownFields } from './launch-row.js';
import { Budgets, Progress } from './launch-summary.js';
import { RowCard } from './row.js';

/** Past this many ads, ad sets start folded. */
const MOST_ADS_UNFOLDED = 60;

/** A launch as its campaigns, ad sets and ads. Files have no rows of their own here: they show on the ads. */
export function LaunchRows({ view, selectable = false }: { view: ProposalView; selectable?: boolean }) {
  const { plan } = view.proposal;
  const launch: Launching = { view, selectable, rows: indexBy(view.rows, ({ row }) => row.id) };
  const tree = treeOf(plan);
  const isSmall = plan.rows.filter(({ entity }) => entity.type === 'ad').length <= MOST_ADS_UNFOLDED;
  return (
    <>
      <Progress view={view} />
      <Budgets launch={launch} tree={tree} />
      <h2>Campaigns, ad sets and ads</h2>
      {selectable && <p class="soft">Untick what should not be built. Whatever lies under it is dropped with it.</p>}
      {tree.map((campaign) => (
        <Level key={campaign.id} noun="Campaign" branch={campaign} launch={launch}>
          {campaign.children.map((adSet) => (
            <Level key={adSet.id} noun="Ad set" branch={adSet} launch={launch}>
              <Ads adSet={adSet} launch={launch} open={isSmall} />
            </Level>
          ))}
        </Level>
      ))}
      {view.rows
        .filter(({ row }) => !isLaunchRow(row))
        .map((other) => (
          <RowCard
            key={other.row.id}
            view={other}
            actionId={view.proposal.id}
            selectable={selectable}
            observations={view.observations}
          />
        ))}
    </>
  );
}

function Level(props: { noun: string; branch: Branch<unknown>; launch: Launching; children: ComponentChildren }) {
  const { noun, branch, launch, children } = props;
  const step = branch.row && createStepOf(branch.row);
  const status = launch.view.proposal.plan.launch?.existing[branch.id]?.status;
  return (
    <section class={noun === 'Campaign' ? 'card stack tight branch' : 'nested stack tight branch'}>
      <div class="soft">
        {step
          ? `New ${noun.toLowerCase()}, paused`
          : `${noun} ${branch.id}: exists, is ${status ?? 'there'}, and stays as it is`}
      </div>
      {branch.row ? <RowHeading row={branch.row} launch={launch} /> : <h3>{branch.name}</h3>}
      {step && <Settings fields={shownFields(step)} launch={launch} />}
      <Carried settings={step?.carried} />
      {children}
    </section>
  );
}

/** What all of an ad set's ads have in common is said once. */
function commonTo(ads: PlanRow[]) {
  const steps = ads.map(createStepOf);
  const [first = {}, ...others] = steps.map(shownFields);
  const isShared = others.length > 0;
  const differing = new Set(others.flatMap((other) => differences(first, other)));
  const carried = new Set(steps.map((step) => canonicalJson(step.carried ?? null)));
  return {
    fields: isShared
      ? pickFields(
          first,
          namesIn(first).filter((name) => !differing.has(name)),
        )
      : {},
    carried: isShared && carried.size === 1 ? steps[0]?.carried : undefined,
  };
}

function Ads({ adSet: { children: ads }, launch, open }: { adSet: AdSetBranch; launch: Launching; open: boolean }) {
  if (ads.length === 0) return <p class="soft">No new ads.</p>;
  const common = commonTo(ads);
  const states = ads.flatMap(({ id }) => launch.rows.get(id)?.state ?? []);
  return (
    <details open={open}>
      <summary>
        {plural(ads.length, 'ad')}, paused{states.length > 0 && ` · ${states.filter(hasSucceeded).length} built`}
      </summary>
      {(namesIn(common.fields).length > 0 || common.carried) && (
        <div class="common">
          <strong>In all {ads.length}</strong>
          <Settings fields={common.fields} launch={launch} />
          <Carried settings={common.carried} />
        </div>
      )}
      <div class="ads">
        {ads.map((row) => (
          <AdCard key={row.id} row={row} launch={launch} common={common} />
        ))}
      </div>
    </details>
  );
}
