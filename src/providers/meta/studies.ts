import { z } from 'zod';
import type { Verbatim } from '../../domain/campaigns/description.js';
import { type LiveEntity, plainEntity } from '../../domain/campaigns/entity.js';
import { Refusal } from '../../domain/refusal.js';
import { SECOND } from '../../domain/time.js';
import type { Study } from '../copying.js';
import type { Creation, Receipt, SendPermit } from '../platform.js';
import { instant, text, withId } from './nodes.js';
import type { MetaAccount } from './read-entity.js';

const listed = withId.extend({ description: z.string().default('') });
const studyNode = withId.extend({
  name: text,
  start_time: instant,
  end_time: instant,
  canceled_time: instant.optional(),
  cells: z.object({ data: z.array(z.object({ name: text, treatment_percentage: z.number() })) }),
});

const describeCell = (name: string, share: number) => `${name} ${share}%`;
const seconds = (time: string) => Date.parse(time) / SECOND;

/** A study belongs to a business, not to the ad account. */
export async function businessOf({ graph, id }: MetaAccount): Promise<string> {
  const { business } = await graph.get(id, { fields: 'business' }, z.object({ business: withId.optional() }));
  if (business) return business.id;
  throw new Refusal(
    'no_business',
    'Meta runs split tests only for an ad account that a business portfolio owns. Add it to one in Business settings.',
  );
}

export async function draftStudy(account: MetaAccount, study: Study): Promise<Verbatim> {
  const { name, level, cells, startAt, endAt, budget } = study;
  const [start, end] = [seconds(startAt), seconds(endAt)];
  const ofAds = budget && {
    cooldown_start_time: start,
    observation_end_time: end,
    creative_test_config:
      'daily' in budget
        ? { daily_budget: Number(account.unit.fromMicros(budget.daily)) }
        : { lifetime_budget_percentage: budget.lifetimePercent },
  };
  return {
    set: { name, startAt, endAt, cells: cells.map((cell) => describeCell(cell.name, cell.share)) },
    carried: {
      business: await businessOf(account),
      name,
      type: level === 'ad' ? 'SPLIT_TEST_V2' : 'SPLIT_TEST',
      start_time: start,
      end_time: end,
      cells: cells.map((cell) => ({
        name: cell.name,
        treatment_percentage: cell.share,
        [level === 'ad' ? 'ads' : 'adsets']: [cell.entityId],
      })),
      ...ofAds,
    },
  };
}

const listStudies = ({ graph, id }: MetaAccount) => graph.all(`${id}/ad_studies`, { fields: 'id,description' }, listed);

export async function readStudy(account: MetaAccount, id: string): Promise<LiveEntity | null> {
  // A study names no ad account, so only the account's list shows that it is ours.
  if (!(await listStudies(account)).some((study) => study.id === id)) return null;
  const fields = 'id,name,start_time,end_time,canceled_time,cells{name,treatment_percentage}';
  const study = await account.graph.get(id, { fields }, studyNode);
  return plainEntity({
    type: 'study',
    id,
    fields: {
      name: study.name,
      startAt: study.start_time,
      endAt: study.canceled_time ?? study.end_time,
      cells: study.cells.data.map((cell) => describeCell(cell.name, cell.treatment_percentage)),
    },
    effectiveStatus: study.canceled_time ? 'CANCELED' : 'ACTIVE',
  });
}

/** Studies take no label and ignore the idempotency header, so the step's marker goes in the description. */
export async function createStudy(
  { graph }: MetaAccount,
  { carried, marker }: Creation,
  permit: SendPermit,
): Promise<Receipt> {
  const { business, ...study } = carried ?? {};
  const params = { ...study, description: marker };
  const { data, traceId } = await graph.post({ path: `${business}/ad_studies`, params, shape: withId, permit });
  return { id: data.id, traceId };
}

export const findStudies = async (account: MetaAccount, marker: string): Promise<string[]> =>
  (await listStudies(account)).filter(({ description }) => description === marker).map(({ id }) => id);
