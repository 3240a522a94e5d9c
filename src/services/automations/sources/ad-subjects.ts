import type { Subject } from '../../../domain/automations/ad-rows.js';
import type { SourceOf } from '../../../domain/automations/definition.js';
import type { EntityLevel } from '../../../domain/campaigns/entity.js';
import { groupBy, indexBy } from '../../../domain/collections.js';
import { toMajor } from '../../../domain/money.js';
import { resultKindOf } from '../../../domain/reporting/figures.js';
import { isWithinDates } from '../../../domain/reporting/findings/assemble.js';
import { listRuleEntities, type RuleEntity } from '../../../store/automations/figures.js';
import type { Db } from '../../../store/database.js';
import type { AccountReview } from '../../reporting/reviews.js';

type Level = SourceOf<'ad_metrics'>['level'];
type Review = AccountReview<'campaigns'>;

function accountSubject({ account, context: { client }, campaigns }: Review): Subject {
  const kinds = campaigns.filter(({ state }) => state === 'running').map(({ resultKind }) => resultKind);
  const isForLeads = kinds.includes('leads') && !kinds.includes('purchases') && !kinds.includes('conversions');
  return {
    key: account.id,
    name: account.name,
    campaignName: null,
    state: 'running',
    resultKind: client?.resultKind ?? (isForLeads ? 'leads' : 'conversions'),
    isUnmeasured: false,
    isDoubtful: false,
    benchmarkCost: client?.targetCpa ? toMajor(client.targetCpa) : null,
    dailyBudget: null,
  };
}

/** With what the account's review knows of each one's campaign: which results count, and whether to believe them. */
function entitySubjects({ account, context, campaigns }: Review, entities: RuleEntity[], level: Level): Subject[] {
  const ofType = (wanted: EntityLevel) =>
    indexBy(
      entities.filter(({ type }) => type === wanted),
      ({ id }) => id,
    );
  const [campaignsById, groupsById, reviews] = [
    ofType('campaign'),
    ofType('ad_group'),
    indexBy(campaigns, ({ id }) => id),
  ];
  const runs = (entity: RuleEntity | undefined) => entity?.status === 'active' && isWithinDates(entity, context.at);
  const ownBudgetOf = ({ dailyBudget, sharedBudgetId }: RuleEntity) =>
    dailyBudget && !sharedBudgetId ? toMajor(dailyBudget) : null;

  return entities
    .filter((entity) => (level === 'budget' ? ownBudgetOf(entity) !== null : entity.type === level))
    .map((entity): Subject => {
      const { type, id, name, status, campaignId, adGroupId } = entity;
      const campaign = type === 'campaign' ? entity : campaignsById.get(campaignId ?? '');
      const review = reviews.get(campaign?.id ?? '');
      const couldRun =
        isWithinDates(entity, context.at) &&
        (type === 'campaign' || runs(campaign)) &&
        (type !== 'ad' || runs(groupsById.get(adGroupId ?? '')));
      return {
        key: `${account.id}:${type}:${id}`,
        name: name ?? id,
        target: { type, id },
        campaignName: campaign?.name ?? null,
        state: couldRun && status === 'active' ? 'running' : couldRun && status === 'paused' ? 'paused' : 'idle',
        resultKind: review?.resultKind ?? resultKindOf(campaign?.objective),
        isUnmeasured: review?.standing === 'not_measured',
        isDoubtful: review?.standing === 'doubtful_results',
        benchmarkCost: review?.benchmark?.cost ?? null,
        dailyBudget: ownBudgetOf(entity),
      };
    });
}

/** Everything at a level, for each account in order. */
export async function listSubjects(db: Db, reviews: Review[], level: Level): Promise<Subject[][]> {
  if (level === 'account') return reviews.map((review) => [accountSubject(review)]);
  const types: EntityLevel[] = level === 'ad' ? ['campaign', 'ad_group', 'ad'] : ['campaign', 'ad_group'];
  const accountIds = reviews.map(({ account }) => account.id);
  const entitiesOf = groupBy(await listRuleEntities(db, accountIds, types), ({ accountId }) => accountId);
  return reviews.map((review) => entitySubjects(review, entitiesOf.get(review.account.id) ?? [], level));
}
