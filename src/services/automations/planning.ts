import type { StepOf } from '../../domain/automations/definition.js';
import type { Row } from '../../domain/automations/reading.js';
import { describeEntity, type LiveEntity } from '../../domain/campaigns/entity.js';
import type { Fields } from '../../domain/campaigns/fields.js';
import type { Plan, PlanRow } from '../../domain/changes/plan.js';
import { judge } from '../../domain/changes/policy/judge.js';
import { currentAmount, shiftByPercent } from '../../domain/changes/update-row.js';
import { groupBy, indexBy, present } from '../../domain/collections.js';
import { formatMoney, fromMajor } from '../../domain/money.js';
import { together } from '../../domain/promises.js';
import { Refusal } from '../../domain/refusal.js';
import { plural } from '../../domain/text.js';
import { attempt, PlatformError } from '../../providers/platform-error.js';
import type { ConnectedAccount } from '../../store/access/accounts.js';
import { inTransaction } from '../../store/database.js';
import { planGoogleEdit } from '../changes/planners/google-edit/index.js';
import { planOf, planUpdateRows, setting } from '../changes/planners/updates.js';
import { lockPolicyFacts } from '../changes/policy-facts.js';
import type { Deps } from '../deps.js';
import type { Territory } from './scope.js';

type Propose = StepOf<'propose'>;

/** For more than this the planner lists the whole account, which in a large one costs far more than reading each. */
const READ_AT_ONCE = 8;

const about = ({ name }: Row, message: string) => (message.includes(`"${name}"`) ? message : `"${name}": ${message}`);

/**
 * Turns a step's rows into plans, through the planners that tools use. It keeps only what policy allows, in order and up
 * to a cap: one protected ad would otherwise block the whole proposal of every run.
 */
export class Planning {
  readonly drafts: { plan: Plan; rows: Row[] }[] = [];
  /** A sentence for each account, by its id. */
  readonly unreached = new Map<string, string>();
  readonly blocked: string[] = [];
  readonly refused: string[] = [];
  overCap = 0;

  /** With `canWait`, a platform's passing failure is thrown, for the run to try again. */
  constructor(
    private readonly deps: Deps,
    private readonly territory: Territory,
    private readonly step: Propose,
    private readonly canWait: boolean,
  ) {}

  async plan(rows: Row[], most: number): Promise<this> {
    await (this.step.change === 'negative_keyword' ? this.planNegatives(rows, most) : this.planUpdates(rows, most));
    return this;
  }

  private byAccount(rows: Row[]): [ConnectedAccount, Row[]][] {
    const accounts = indexBy(this.territory.accounts, ({ id }) => id);
    return [...groupBy(rows, (row) => present(accounts.get(row.account?.id ?? ''), 'account of a row'))];
  }

  /** Each account is planned apart, so that one which cannot be reached does not hold up the rest. */
  private async unlessUnreached<T>(account: ConnectedAccount, work: () => Promise<T>): Promise<T | undefined> {
    if (this.unreached.has(account.id)) return undefined;
    const result = await attempt(work());
    if (!(result instanceof PlatformError)) return result;
    if (this.canWait && !result.permanent && result.kind !== 'unauthorized') throw result;
    this.unreached.set(account.id, `"${account.name}" could not be read. ${result.message}`);
    return undefined;
  }

  /** Gives what policy would say against any of these rows together. */
  private async objectorFor(rows: PlanRow[]) {
    const { deps, territory } = this;
    const facts = await inTransaction(deps.db, (db) =>
      lockPolicyFacts(deps, db, { workspaceId: territory.workspaceId, rows }),
    );
    return (judged: PlanRow[]) => {
      const { allowed, reasons } = judge(judged, facts);
      return allowed ? undefined : reasons[0]?.message;
    };
  }

  private async planUpdates(rows: Row[], most: number) {
    const kept = new Map<Row, PlanRow>();
    let tried = 0;
    while (tried < rows.length && kept.size < most) {
      const wave = rows.slice(tried, tried + Math.min(READ_AT_ONCE, most - kept.size));
      tried += wave.length;
      const planned = await this.readUpdates(wave);
      if (planned.size === 0) continue;
      const objectionTo = await this.objectorFor([...kept.values(), ...planned.values()]);
      for (const [row, change] of planned) {
        const id = `r${kept.size + 1}`;
        const numbered = {
          ...change,
          id,
          steps: change.steps.map((step, index) => ({ ...step, id: `${id}-${index + 1}` })),
        };
        const objection = objectionTo([...kept.values(), numbered]);
        if (objection) this.blocked.push(about(row, objection));
        else kept.set(row, numbered);
      }
    }
    this.overCap = rows.length - tried;
    if (kept.size > 0) this.drafts.push({ plan: planOf([...kept.values()]), rows: [...kept.keys()] });
  }

  /** Reads the accounts side by side, and keeps the order of the rows. */
  private async readUpdates(rows: Row[]): Promise<Map<Row, PlanRow>> {
    const results = new Map<Row, PlanRow | Refusal>();
    const read = async ([account, own]: [ConnectedAccount, Row[]]) => {
      const requests = own.map((row) => requestFor(account, this.step, row));
      const answers = await this.unlessUnreached(account, () => planUpdateRows(this.deps, requests));
      for (const [index, answer] of answers?.entries() ?? []) results.set(own[index] as Row, answer);
    };
    await together(...this.byAccount(rows).map(read));
    const planned = new Map<Row, PlanRow>();
    for (const row of rows) {
      const result = results.get(row);
      if (result instanceof Refusal) this.note(result, row);
      else if (result) planned.set(row, result);
    }
    return planned;
  }

  /** A Google edit is one request to one account, so each account has a proposal of its own. */
  private async planNegatives(rows: Row[], most: number) {
    const first = new Set(rows.slice(0, most));
    for (const [account, own] of this.byAccount(rows)) {
      const share = own.filter((row) => first.has(row)).length;
      await this.unlessUnreached(account, () => this.planNegativesIn(account, own, share));
    }
  }

  private async planNegativesIn(account: ConnectedAccount, rows: Row[], most: number) {
    let kept = rows.slice(0, most);
    let plan = kept.length > 0 ? await this.excluding(account, kept) : undefined;
    let tried = kept.length;
    if (plan instanceof Refusal) {
      // The request is judged whole, so each term is tried alone to learn which are at fault.
      kept = [];
      for (tried = 0; tried < rows.length && kept.length < most; tried++) {
        const row = rows[tried] as Row;
        const alone = await this.excluding(account, [row]);
        if (alone instanceof Refusal) this.note(alone, row);
        else kept.push(row);
      }
      plan = kept.length > 0 ? await this.excluding(account, kept) : undefined;
    }
    this.overCap += rows.length - tried;
    if (plan instanceof Refusal) this.note(plan);
    else if (plan) this.drafts.push({ plan, rows: kept });
  }

  private note({ code, message }: Refusal, row?: Row) {
    if (code !== 'no_change')
      (code === 'policy' ? this.blocked : this.refused).push(row ? about(row, message) : message);
  }

  private async excluding(account: ConnectedAccount, rows: Row[]): Promise<Plan | Refusal> {
    const edits = [...groupBy(rows, ({ target }) => target?.id)].map(([campaignId, terms]) => ({
      campaignId,
      add: { negativeKeywords: terms.map(({ name }) => `[${name}]`) },
    }));
    try {
      const title = `Exclude ${plural(rows.length, 'search term')}`;
      const plan = await planGoogleEdit(this.deps, account, edits, { title });
      const objection = (await this.objectorFor(plan.rows))(plan.rows);
      return objection ? new Refusal('policy', objection) : plan;
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }
}

function requestFor(account: ConnectedAccount, step: Propose, row: Row) {
  const target = present(row.target, 'target of a row');
  if (step.change === 'budget')
    return { account, target, set: (entity: LiveEntity) => nextBudget(account, entity, step) };
  return setting(account, target, { status: step.change === 'pause' ? 'paused' : 'active' });
}

/** A step that would pass its limit stops at it. */
function nextBudget(account: ConnectedAccount, entity: LiveEntity, { percent = 0, limit }: Propose): Fields {
  const current = currentAmount(entity, 'dailyBudget');
  const shifted = shiftByPercent(account, current, percent);
  if (limit === undefined) return { dailyBudget: String(shifted) };
  const stated = typeof limit === 'number' ? limit : limit[account.currency];
  if (stated === undefined) throw new Refusal('no_limit', `The step's limit gives no amount in ${account.currency}.`);
  const unit = BigInt(account.moneyStep);
  const atLimit = current + ((fromMajor(stated) - current) / unit) * unit;
  const isBeyond = (amount: bigint, other: bigint) => (percent > 0 ? amount > other : amount < other);
  if (!isBeyond(atLimit, current))
    throw new Refusal(
      'at_limit',
      `The ${describeEntity(entity)} has reached the step's limit of ${formatMoney(fromMajor(stated), account.currency)}.`,
    );
  return { dailyBudget: String(isBeyond(shifted, atLimit) ? atLimit : shifted) };
}
