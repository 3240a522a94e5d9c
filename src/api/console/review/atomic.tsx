import { type PreviewLine, type PreviewSection, previewOf } from '../../../domain/changes/atomic-preview.js';
import type { AtomicStep, PlanRow } from '../../../domain/changes/plan.js';

/** A longer list is folded, under its count and its first entries. */
const OPEN_UP_TO = 15;
const SHOWN_WHEN_FOLDED = 5;

/** All that one request to Google Ads creates, changes or removes. */
export function AtomicChanges({ step, row, actionId }: { step: AtomicStep; row: PlanRow; actionId: string }) {
  return (
    <>
      <p class="soft">
        It goes to Google Ads as one request: all of it takes effect, or none. It also leaves a label, attached to
        nothing, by which Countersign can tell that it did.
      </p>
      {previewOf(step, row.account.currency).map((section) => (
        <section key={section.owner} class="stack tight">
          <h3>{section.owner}</h3>
          <dl class="changes large">
            {section.lines.map((line) => (
              <Line key={line.label} {...line} />
            ))}
          </dl>
          <Pictures section={section} step={step} actionId={actionId} />
        </section>
      ))}
    </>
  );
}

function Line({ label, before, after }: PreviewLine) {
  // Of a list that is replaced whole, the entries that stay are not marked.
  const [gone, kept] = [before?.filter((entry) => !after?.includes(entry)) ?? [], new Set(before)];
  const entries = [
    ...gone.map((entry) => <del key={entry}>{entry}</del>),
    ...(after ?? []).map((entry) =>
      before && !kept.has(entry) ? <ins key={entry}>{entry}</ins> : <span key={entry}>{entry}</span>,
    ),
    ...(after?.length === 0 ? [<ins key="none">none</ins>] : []),
  ];
  const listed = (some: typeof entries) => some.map((entry) => <div key={entry.key}>{entry}</div>);
  return (
    <div>
      <dt>{label}</dt>
      <dd class="long">
        <div>
          {entries.length <= OPEN_UP_TO || (before && after) ? (
            listed(entries)
          ) : (
            <>
              {listed(entries.slice(0, SHOWN_WHEN_FOLDED))}
              <details>
                <summary>{`${entries.length - SHOWN_WHEN_FOLDED} more`}</summary>
                {listed(entries.slice(SHOWN_WHEN_FOLDED))}
              </details>
            </>
          )}
        </div>
      </dd>
    </div>
  );
}

function Pictures({ section, step, actionId }: { section: PreviewSection; step: AtomicStep; actionId: string }) {
  const ids = section.assetIds.filter((id) => step.pictures?.[id]);
  if (ids.length === 0) return null;
  return (
    <div class="pictures">
      {ids.map((id) => {
        const name = step.names?.[`assetId:${id}`] ?? id;
        return (
          <figure key={id}>
            <img src={`/actions/${actionId}/thumbnails/${id}`} alt={name} title={name} loading="lazy" />
          </figure>
        );
      })}
    </div>
  );
}
