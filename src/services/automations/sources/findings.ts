import { judgeRow } from '../../../domain/automations/conditions.js';
import type { Reading, Row } from '../../../domain/automations/reading.js';
import { VOICES } from '../../../domain/language.js';
import { holdsMonth } from '../../../domain/reporting/findings/data-state.js';
import { ruleOf, severityRank, summaryOf } from '../../../domain/reporting/findings/presenting.js';
import { type Finding, findingId, findingsOf } from '../../../domain/reporting/findings/review.js';
import { reviewsOf } from '../../reporting/reviews.js';
import { loadSnapshot } from '../../reporting/snapshot.js';
import { freshAmong } from '../freshness.js';
import { merged, type Reader, valuesIn } from './reader.js';

function valuesOf(finding: Finding) {
  const { family, severity } = ruleOf(finding);
  return { rule: finding.rule, family, severity, campaignName: finding.campaignName };
}

export const readFindings: Reader<'findings'> = async (deps, territory, { conditions, match }) => {
  const { accounts, gaps } = freshAmong(territory.accounts, deps.clock.now());
  const mayMatch = (finding: Finding) => judgeRow({ get: valuesIn(valuesOf(finding)) }, conditions, match) !== false;
  const readings: Reading[] = [];
  for (const { account, context, findings: stored } of await reviewsOf(deps, accounts, ['findings'])) {
    // A stored finding names only its first few entities.
    const isCut = stored.some((finding) => finding.entityCount > finding.entities.length && mayMatch(finding));
    const findings = isCut ? findingsOf(await loadSnapshot(deps, context), Infinity) : stored;
    const rows = findings.flatMap((finding) =>
      finding.entities.map(
        (entity): Row => ({
          key: `${findingId(account.id, finding)}:${entity.id}`,
          name: entity.name,
          account,
          target: { type: entity.type, id: entity.id },
          held:
            entity.isManual && ruleOf(finding).fix === 'pause' ? "This finding takes a person's judgement." : undefined,
          summary: summaryOf({ account, finding: { ...finding, entityCount: 1, entities: [entity] } }, VOICES.en),
          weight: 2 * severityRank(finding) + finding.spendShare,
          get: valuesIn({ ...valuesOf(finding), level: entity.type, name: entity.name }),
        }),
      ),
    );
    const unread = holdsMonth(account)
      ? []
      : [`"${account.name}" has fewer than 28 days synced, so only its settings were checked.`];
    readings.push({ rows, gaps: unread, notes: [] });
  }
  return () => merged(gaps, readings);
};
