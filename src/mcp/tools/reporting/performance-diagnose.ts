import { z } from 'zod';
import { lengthOf } from '../../../domain/days.js';
import { VOICES } from '../../../domain/language.js';
import { attributionIn, dataCaveats } from '../../../domain/reporting/findings/data-state.js';
import { hasEveryDay, type Side } from '../../../domain/reporting/findings/diagnosis.js';
import { explainDiagnosis } from '../../../domain/reporting/findings/diagnosis-wording.js';
import { wordingFor } from '../../../domain/reporting/findings/rule.js';
import { DEFAULT_STANDARD } from '../../../domain/reporting/findings/standard.js';
import { diagnose } from '../../../services/reporting/diagnose.js';
import { contextsOf } from '../../../services/reporting/snapshot.js';
import { accountId, day, entityId, language, responseMode, text } from '../../inputs.js';
import { period } from '../../outputs.js';
import { defineTool, READ } from '../../tool.js';
import { sentences } from './analysis-shapes.js';

const CONTRIBUTORS_SHOWN = 10;

const days = z.strictObject({ from: day, to: day });
const coverage = period.extend({
  days: z.number(),
  daysWithData: z.number(),
  complete: z.boolean(),
  gaps: z.array(period),
});
const outcome = z.object({ spend: z.number(), results: z.number() }).nullable();
const figure = z.number().nullable();

const coverageOf = (side: Side) => ({
  ...side.period,
  days: lengthOf(side.period),
  daysWithData: side.tally?.days ?? 0,
  complete: side.gaps.length === 0 && hasEveryDay(side),
  gaps: side.gaps,
});

export const performanceDiagnose = defineTool({
  name: 'performance_diagnose',
  area: 'reporting',
  access: READ,
  narrows: true,
  description:
    'Explain why results changed between two past periods of equal length that do not overlap, for an account or one ' +
    'campaign, from the last sync: coverage, each change with its margin of chance, what moved most, facts, ' +
    'hypotheses, unknowns and what to verify next. A missing row is never a zero.',
  input: z.strictObject({
    language,
    responseMode,
    accountId,
    before: days,
    after: days,
    campaignId: entityId.optional(),
    actionType: text(200).optional().describe("Count this one of the platform's action types as the result"),
  }),
  output: z.object({
    answer: z.string(),
    accountId: z.string(),
    currency: z.string(),
    timeZone: z.string(),
    syncedAt: z.string().nullable(),
    resultKind: z.string(),
    attribution: z.string().optional(),
    coverage: z.object({ before: coverage, after: coverage }).optional(),
    facts: sentences.optional(),
    hypotheses: sentences.optional(),
    unknowns: sentences,
    verifyNext: sentences,
    changes: z
      .array(
        z.object({
          metric: z.string(),
          before: figure,
          after: figure,
          changePercent: figure,
          lowPercent: figure.optional(),
          highPercent: figure.optional(),
          beyondChance: z.boolean().optional(),
        }),
      )
      .optional(),
    contributorCount: z.number().optional(),
    contributors: z
      .array(
        z.object({ entityType: z.string(), entityId: z.string(), name: z.string(), before: outcome, after: outcome }),
      )
      .optional(),
  }),
  async run(input, { deps, reach }) {
    const voice = VOICES[input.language];
    const account = (await reach()).require(input.accountId);
    const context = (await contextsOf(deps, [account]))[0]?.context;
    const diagnosis = await diagnose(deps, account, input, context?.client?.resultKind);
    const { actionType } = input;
    const wording = {
      ...wordingFor(voice, account.currency, diagnosis.name, diagnosis.resultKind),
      ...(actionType && { result: actionType, results: actionType }),
    };
    const { facts, hypotheses, ...told } = explainDiagnosis(
      diagnosis,
      (context?.standard ?? DEFAULT_STANDARD).minResults,
      wording,
    );
    const whole = {
      ...told,
      accountId: account.id,
      currency: account.currency,
      timeZone: account.timeZone,
      syncedAt: account.syncedAt?.toISOString() ?? null,
      resultKind: actionType ?? diagnosis.resultKind,
      unknowns: [...dataCaveats([account], deps.clock.now(), voice), ...told.unknowns],
    };
    if (input.responseMode === 'answer') return whole;
    return {
      ...whole,
      attribution: context && attributionIn(voice, account.platform, context.attribution),
      coverage: { before: coverageOf(diagnosis.before), after: coverageOf(diagnosis.after) },
      facts,
      hypotheses,
      changes: diagnosis.changes,
      contributorCount: diagnosis.contributors.length,
      contributors: diagnosis.contributors.slice(0, CONTRIBUTORS_SHOWN),
    };
  },
});
