import { ACTION_RULES, type ActionRecord } from '../../../domain/changes/actions.js';
import type { PlanRow } from '../../../domain/changes/plan.js';
import type { Provenance } from '../../../domain/changes/provenance.js';
import { visibleText } from '../../../domain/text.js';
import type { Proposal } from '../../../store/changes/proposals.js';
import { AgentWords, Disclosure, Fact, Facts, Notice, Time } from '../ui/index.js';

interface RequestProps {
  proposal: Proposal;
  /** The digests of the images that are still staged. */
  staged: string[];
}

/** The actions and the evidence of a proposal that came through the account catalogue. */
export function Request({ proposal, staged }: RequestProps) {
  const { request, rows } = proposal.plan;
  if (!request) return null;
  return (
    <>
      <h2>What the agent asked for</h2>
      {request.actions.map((action) => (
        <ActionCard
          key={action.index}
          {...{ action, proposal, staged }}
          row={rows.find(({ id }) => id === action.rowId)}
        />
      ))}
      {request.provenance.length > 0 && (
        <>
          <h2>Evidence</h2>
          <p class="soft">
            The agent chose the fields, and Countersign read their values itself. None of them says how a target
            performs. The agent states that a person chose the targets.
          </p>
          {request.provenance.map((source, position) => (
            <SourceCard key={position} source={source} />
          ))}
        </>
      )}
    </>
  );
}

function ActionCard({
  action,
  row,
  proposal,
  staged,
}: RequestProps & { action: ActionRecord; row: PlanRow | undefined }) {
  const { type, id, name } = action.target_entity;
  const carried =
    row?.steps.flatMap((step) => (step.op === 'create' && step.carried ? [[step.type, step.carried]] : [])) ?? [];
  return (
    <section class="card stack tight">
      <h3>{`${action.index + 1}. ${ACTION_RULES[action.type].title} the ${type.replace('_', ' ')} "${name}" (${id})`}</h3>
      {action.misnamed && (
        <Notice tone="warn">
          The agent knew it by another name. This one is the platform's: check that it is the one you mean.
        </Notice>
      )}
      {action.type === 'upload_asset' &&
        (staged.includes(action.params.content_sha256) ? (
          <img
            class="staged"
            src={`/actions/${proposal.id}/images/${action.params.content_sha256}`}
            alt={`The staged file ${action.params.filename}`}
          />
        ) : (
          <p class="soft">The image is no longer kept.</p>
        ))}
      {action.rationale !== proposal.reason && <AgentWords>{action.rationale}</AgentWords>}
      {carried.length > 0 && (
        <Disclosure summary="Every setting that is carried over, as the platform gets it">
          <pre>{visibleText(JSON.stringify(Object.fromEntries(carried), null, 2))}</pre>
        </Disclosure>
      )}
    </section>
  );
}

function SourceCard({ source }: { source: Provenance }) {
  const { reporting_window: window, measurability, action_index: index } = source;
  return (
    <section class="card stack tight">
      <h3>{`${source.source_tool}${index === undefined ? '' : `, for action ${index + 1}`}`}</h3>
      <p class="soft">
        Read at <Time at={new Date(source.observed_at)} />
        {window && `, for ${window.since} to ${window.until}`}
      </p>
      {measurability?.reason && (
        <Notice tone="warn">{`Its history could not be measured: ${measurability.reason.replace('_', ' ')}.`}</Notice>
      )}
      <Facts>
        {source.observed.map(({ field, value }) => (
          <Fact key={field} term={field}>
            {typeof value === 'string' ? value : JSON.stringify(value)}
          </Fact>
        ))}
      </Facts>
    </section>
  );
}
