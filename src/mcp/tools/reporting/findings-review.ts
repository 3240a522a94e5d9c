import { z } from 'zod';
import { VOICES } from '../../../domain/language.js';
import { dataCaveats } from '../../../domain/reporting/findings/data-state.js';
import {
  byUrgency,
  locatedSummary,
  presentFinding,
  ruleOf,
  severityRank,
} from '../../../domain/reporting/findings/presenting.js';
import { CLASSIFICATIONS, FAMILIES, SEVERITIES } from '../../../domain/reporting/findings/rule.js';
import { reviewsOf } from '../../../services/reporting/reviews.js';
import { accountIds, language, offset } from '../../inputs.js';
import { defineTool, READ } from '../../tool.js';
import { budgetOwner, countsOf, limit, nextOffset, pageFrom, sentences } from './analysis-shapes.js';

const values = z.record(z.string(), z.unknown());

const finding = z.object({
  id: z.string(),
  rule: z.string(),
  family: z.enum(FAMILIES),
  severity: z.enum(SEVERITIES),
  classification: z.enum(CLASSIFICATIONS),
  summary: z.string(),
  advice: z.string(),
  accountId: z.string(),
  accountName: z.string(),
  platform: z.string(),
  campaignId: z.string(),
  campaignName: z.string(),
  objective: z.string().nullable(),
  currency: z.string(),
  budgetOwner,
  snapshotDate: z.string().nullable(),
  entityCount: z.number(),
  evidence: z.array(values),
  fix: z.object({ kind: z.string(), edits: z.array(values).optional(), calls: z.array(values).optional() }).nullable(),
});

export const findingsReview = defineTool({
  name: 'findings_review',
  area: 'reporting',
  core: true,
  access: READ,
  narrows: true,
  description:
    "List what is wrong in the running Meta and Google Ads campaigns, against the workspace's standard, most severe first: " +
    'broken tracking, worn-out or rejected ads, wasted spend, winners held back. Each finding has its evidence and, ' +
    'where there is one, its fix. From the last sync. Counts cover every page.',
  input: z.strictObject({
    family: z.enum(FAMILIES).optional(),
    minSeverity: z.enum(SEVERITIES).default('low'),
    limit,
    offset,
    accountIds: accountIds.optional(),
    language: language.default('en'),
  }),
  output: z.object({
    answer: z.string(),
    total: z.number(),
    bySeverity: z.record(z.string(), z.number()),
    byFamily: z.record(z.string(), z.number()),
    unknowns: sentences,
    findings: z.array(finding),
    nextOffset,
  }),
  async run(input, { deps, reach }) {
    const voice = VOICES[input.language];
    const { accounts } = (await reach()).narrowedTo(input.accountIds);
    const reviews = await reviewsOf(deps, accounts, ['findings']);
    const least = SEVERITIES.indexOf(input.minSeverity);
    const all = reviews
      .flatMap(({ account, findings }) => findings.map((finding) => ({ account, finding })))
      .filter(
        ({ finding }) => severityRank(finding) >= least && (!input.family || ruleOf(finding).family === input.family),
      )
      .sort(byUrgency);
    const rules = all.map(({ finding }) => ruleOf(finding));
    const bySeverity = countsOf(
      SEVERITIES,
      rules.map(({ severity }) => severity),
    );
    const unknowns = dataCaveats(accounts, deps.clock.now(), voice);
    const count = voice.say(
      `Accounts checked: ${reviews.length}. Findings: ${all.length}, of which ${bySeverity.critical} critical and ${bySeverity.high} high.`,
      `Comptes vérifiés : ${reviews.length}. Constats : ${all.length}, dont ${bySeverity.critical} de gravité critique et ${bySeverity.high} de gravité élevée.`,
    );
    const { items, nextOffset } = pageFrom(all, input, (found) => finding.parse(presentFinding(found, voice)));
    return {
      answer: [count, ...all.slice(0, 3).map((found) => locatedSummary(found, voice)), ...unknowns].join(' '),
      total: all.length,
      bySeverity,
      byFamily: countsOf(
        FAMILIES,
        rules.map(({ family }) => family),
      ),
      unknowns,
      findings: items,
      nextOffset,
    };
  },
});
