import type { AdAccount } from '../../access/account.js';
import { present } from '../../collections.js';
import type { Voice } from '../../language.js';
import { attributionIn } from './data-state.js';
import { type Finding, findingId, RULES } from './review.js';
import { SEVERITIES, wordingFor } from './rule.js';

/** A step that the platforms' bidding takes without starting to learn again, and that the default policy allows. */
const BUDGET_STEP_PERCENT = 20;

export interface AccountFinding {
  account: AdAccount;
  finding: Finding;
}

export const ruleOf = ({ rule }: Finding) => present(RULES.get(rule), `rule ${rule}`);

export const severityRank = (finding: Finding): number => SEVERITIES.indexOf(ruleOf(finding).severity);

/** The most severe first, then where most of an account's money goes. */
export const byUrgency = (a: AccountFinding, b: AccountFinding): number =>
  severityRank(b.finding) - severityRank(a.finding) || b.finding.spendShare - a.finding.spendShare;

const describe = (
  { account, finding }: AccountFinding,
  { name, evidence }: Finding['entities'][number],
  voice: Voice,
) => ruleOf(finding).describe(evidence, wordingFor(voice, account.currency, name, finding.resultKind));

export function summaryOf(found: AccountFinding, voice: Voice): string {
  const { finding } = found;
  const sentence = describe(found, present(finding.entities[0], 'entity of a finding'), voice);
  const more = finding.entityCount - 1;
  return more > 0
    ? `${sentence} ${voice.say(`The rule also fires on ${more} more in this campaign.`, `La règle en relève ${more} de plus dans cette campagne.`)}`
    : sentence;
}

/** The fields to set on each entity, or the proposals to make. Null where it takes a person's judgement. */
function fixOf(found: AccountFinding, voice: Voice) {
  const { account, finding } = found;
  const kind = ruleOf(finding).fix;
  const entities = finding.entities.filter(({ isManual }) => !isManual);
  if (!kind || entities.length === 0) return null;
  const calling = (tool: string, rest = {}) => ({
    kind,
    calls: entities.map((entity) => ({
      tool,
      input: {
        accountId: account.id,
        entityType: entity.type,
        entityId: entity.id,
        ...rest,
        reason: describe(found, entity, voice),
      },
    })),
  });
  if (kind === 'pause') return calling('campaigns_pause');
  if (kind === 'raise_budget')
    return calling('campaigns_change_budget', { direction: 'increase', unit: 'percent', value: BUDGET_STEP_PERCENT });
  return { kind, edits: entities.map(({ type, id, set }) => ({ entityType: type, entityId: id, set: { ...set } })) };
}

export function presentFinding(found: AccountFinding, voice: Voice) {
  const { account, finding } = found;
  const { family, severity, classification, advice } = ruleOf(finding);
  return {
    ...finding,
    id: findingId(account.id, finding),
    family,
    severity,
    classification,
    summary: summaryOf(found, voice),
    advice: advice[voice.language],
    accountId: account.id,
    accountName: account.name,
    platform: account.platform,
    currency: account.currency,
    snapshotDate: account.coveredTo,
    evidence: finding.entities.map(({ type, id, name, evidence }) => ({
      entityType: type,
      entityId: id,
      name,
      ...evidence,
      ...(evidence.attribution && {
        attribution: attributionIn(voice, account.platform, String(evidence.attribution)),
      }),
    })),
    fix: fixOf(found, voice),
  };
}

/** The sentence, with where it applies. */
export function locatedSummary(found: AccountFinding, voice: Voice): string {
  const { account, finding } = found;
  const place = finding.entities[0]?.type === 'campaign' ? account.name : `${account.name}, ${finding.campaignName}`;
  return `${place}${voice.say(':', ' :')} ${summaryOf(found, voice)}`;
}
