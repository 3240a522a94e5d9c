import {
  describeValue,
  FIELD_LABELS,
  type FieldName,
  type Fields,
  namesIn,
  pickFields,
} from '../../../domain/campaigns/fields.js';
import { picturesOf } from '../../../domain/campaigns/post.js';
import { createStepOf } from '../../../domain/changes/launch-tree.js';
import type { CreateStep, PlanRow } from '../../../domain/changes/plan.js';
import { assetIdOf } from '../../../domain/creatives/asset.js';
import { cardSlot, MAIN_SLOT, mediaIn } from '../../../domain/creatives/media.js';
import { timeIn } from '../../../domain/local-time.js';
import { visibleText } from '../../../domain/text.js';
import type { ProposalView, RowView } from '../../../services/changes/proposal-view.js';
import { StatusBadge } from '../ui/index.js';
import { Reasons, RowName } from './row.js';

export interface Launching {
  view: ProposalView;
  rows: Map<string, RowView>;
  selectable: boolean;
}

/** Said by a heading, a picture or its place on the page. */
const SHOWN_OTHERWISE: FieldName[] = [
  'name',
  'status',
  'campaignId',
  'adGroupId',
  'media',
  'imageHash',
  'videoId',
  'format',
];
const FIRST_OF = { primaryText: 'primaryTexts', headline: 'headlines', description: 'descriptions' } as const;
const TEXTS: FieldName[] = [
  ...Object.entries(FIRST_OF).flat(),
  'cardHeadlines',
  'cardDescriptions',
  'cardLinks',
  'finalUrl',
  'urlTags',
] as FieldName[];
const CONSTANTS: FieldName[] = ['bidStrategy', 'optimizationGoal', 'conversionEvent', 'callToAction', 'positions'];

export function shownFields({ set }: CreateStep): Fields {
  const repeated = Object.entries(FIRST_OF).flatMap(([first, all]) => (set[all] ? first : []));
  return pickFields(
    set,
    namesIn(set).filter((name) => ![...SHOWN_OTHERWISE, ...repeated].includes(name)),
  );
}

const NAMED: FieldName[] = ['pageId', 'pixelId', 'audiences', 'excludedAudiences', 'languages'];

function Value({ name, fields, launch }: { name: FieldName; fields: Fields; launch: Launching }) {
  const { plan } = launch.view.proposal;
  const value = fields[name];
  if (value && NAMED.includes(name))
    return (
      <span title={String(value)}>
        {[value]
          .flat()
          .map((id) => plan.launch?.names?.[id] || id)
          .join(', ')}
      </span>
    );
  if (typeof value === 'string' && (name === 'startAt' || name === 'endAt')) {
    const { timeZone = 'UTC' } = plan.launch ?? {};
    return <time datetime={value}>{`${timeIn(timeZone, new Date(value))} ${timeZone}`}</time>;
  }
  if (typeof value === 'string' && name === 'postId')
    return (
      <a href={`https://www.facebook.com/${encodeURIComponent(value)}`} target="_blank" rel="noreferrer">
        {value}
      </a>
    );
  if (Array.isArray(value) && TEXTS.includes(name))
    return (
      <ul>
        {value.map((text) => (
          <li key={text}>{name.startsWith('card') ? text.replace('=', ': ') : text}</li>
        ))}
      </ul>
    );
  const text = describeValue(name, value, plan.rows[0]?.account.currency ?? '');
  return <>{CONSTANTS.includes(name) ? text.replaceAll('_', ' ') : text}</>;
}

/** Texts and destinations come first, each on a line of its own. */
export function Settings({ fields, launch }: { fields: Fields; launch: Launching }) {
  const names = namesIn(fields);
  if (names.length === 0) return null;
  return (
    <dl class="settings">
      {[...TEXTS.filter((name) => names.includes(name)), ...names.filter((name) => !TEXTS.includes(name))].map(
        (name) => (
          <div key={name} class={TEXTS.includes(name) || name === 'optOuts' ? 'wide' : undefined}>
            <dt>{FIELD_LABELS[name]}</dt>
            <dd>
              <Value {...{ name, fields, launch }} />
            </dd>
          </div>
        ),
      )}
    </dl>
  );
}

export const Carried = ({ settings }: { settings: object | undefined }) =>
  settings ? (
    <details class="soft">
      <summary>The source's settings, under those above</summary>
      <blockquote>{visibleText(JSON.stringify(settings, null, 1))}</blockquote>
    </details>
  ) : null;

export function RowHeading({ row, launch }: { row: PlanRow; launch: Launching }) {
  const view = launch.rows.get(row.id);
  const { state, steps } = view ?? {};
  const id = steps?.at(-1)?.resultId;
  return (
    <>
      <div class="split">
        <h3>
          <RowName row={row} selectable={launch.selectable} />
        </h3>
        {state && <StatusBadge state={state} />}
      </div>
      {id && <div class="soft">{id}</div>}
      {view && <Reasons view={view} />}
    </>
  );
}

/** The post is Meta's, so this is how it stood when the launch was planned. */
function ExistingPost({ postId, launch }: { postId: string; launch: Launching }) {
  const { id, plan } = launch.view.proposal;
  const post = plan.launch?.posts?.[postId];
  if (!post) return <p class="soft">Meta did not show what this post holds. Open its link to see what will run.</p>;
  return (
    <>
      <div class="pictures">
        {picturesOf(postId, post).map(([name], index, all) => (
          <figure key={name}>
            <img src={`/actions/${id}/thumbnails/${name}`} alt={`Post ${postId}`} loading="lazy" />
            <figcaption>{all.length > 1 ? cardSlot(index) : 'post'}</figcaption>
          </figure>
        ))}
      </div>
      <Settings fields={post.fields} launch={launch} />
    </>
  );
}

export function AdCard({
  row,
  launch,
  common,
}: {
  row: PlanRow;
  launch: Launching;
  common: { fields: Fields; carried?: object };
}) {
  const step = createStepOf(row);
  const fields = shownFields(step);
  const pictures = [
    ...mediaIn(step.set.media).map((asset) => ({ ...asset, name: assetIdOf(asset), title: assetIdOf(asset) })),
    ...(step.uploads ?? []).map((upload) => ({
      ...upload,
      name: upload.stepId,
      title: launch.rows.get(upload.stepId)?.row.entity.name ?? '',
    })),
  ].sort((a, b) => a.slot.localeCompare(b.slot, 'en', { numeric: true }));
  return (
    <article class="stack tight branch">
      <RowHeading row={row} launch={launch} />
      {step.set.postId ? (
        <ExistingPost postId={step.set.postId} launch={launch} />
      ) : (
        <div class="pictures">
          {pictures.map(({ slot, kind, name, title }) => (
            <figure key={slot}>
              <img
                src={`/actions/${launch.view.proposal.id}/thumbnails/${name}`}
                alt={title}
                title={title}
                loading="lazy"
              />
              <figcaption>{slot === MAIN_SLOT ? kind : kind === 'video' ? `${slot} video` : slot}</figcaption>
            </figure>
          ))}
        </div>
      )}
      <Settings
        fields={pickFields(
          fields,
          namesIn(fields).filter((name) => !(name in common.fields)),
        )}
        launch={launch}
      />
      {!common.carried && <Carried settings={step.carried} />}
    </article>
  );
}
