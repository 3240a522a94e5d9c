import { z } from 'zod';
import { briefAnswers, OPTION_NAMES } from '../../../domain/campaigns/brief/answers.js';
import type { Creative } from '../../../domain/campaigns/brief/creatives.js';
import { indexBy } from '../../../domain/collections.js';
import { combineAnswers, keptAnswers, type ReadyBrief, reviewBrief } from '../../../services/campaigns/brief/review.js';
import { answersOfTemplate } from '../../../services/campaigns/templates.js';
import { saveAnswers } from '../../../store/campaigns/briefs.js';
import { after } from '../../inputs.js';
import { nextCursor } from '../../outputs.js';
import { PAGE_BYTES, pageOf } from '../../paging.js';
import { defineTool } from '../../tool.js';

const ASK =
  'Ask the person these, and call again with what they say. Choose nothing for them. An answer may bring up further questions.';
const HOW =
  'Then pass the brief to campaigns_launch, with copies: [{ad, primaryText, headline, description}], where ad is the name.';
const NEXT = {
  generate: `Write texts for each ad, for the brief's purpose, link, countries and languages, and show them to the person. ${HOW}`,
  provided: `Ask the person for the texts. ${HOW} Texts for all ads can go in primaryText, headline and description instead.`,
  reuse: 'Show the person the brief, then pass it to campaigns_launch.',
};
const ADVICE =
  'About 125 characters of a primary text show, 40 of a headline and 30 of the optional description. Several copies for ' +
  "one ad are variations. A copy that names a carousel's card gives that card's headline. Claim nothing that the person has not said.";

const texts = z.object({
  adId: z.string(),
  adName: z.string(),
  primaryText: z.string().optional(),
  headline: z.string().optional(),
  description: z.string().optional(),
});

const showAd = ({ name, kind, files, cards, url }: Creative) => ({
  name,
  kind,
  url,
  ratios: files.flatMap(({ ratio }) => ratio ?? []),
  cards: cards?.map((card) => card.name),
});

function showReady({ brief, creatives, reused, examples }: ReadyBrief, page: { after?: string }) {
  const { items, nextCursor } = pageOf(creatives, { ...page, bytes: PAGE_BYTES / 2 }, showAd);
  const distinct = [...indexBy(examples, ({ primaryText }) => primaryText).values()];
  return {
    message: NEXT[brief.copy ?? 'reuse'],
    adCount: creatives.length,
    ads: items,
    nextCursor,
    reusedCopy: reused,
    writing:
      brief.copy === 'generate'
        ? { advice: ADVICE, runningAds: pageOf(distinct.slice(0, 5), { bytes: 2500 }).items }
        : undefined,
  };
}

export const launchBrief = defineTool({
  name: 'launch_brief',
  area: 'campaigns',
  access: { effect: 'change', scope: 'read', role: 'member' },
  narrows: true,
  openWorld: true,
  description:
    'Start any new Meta launch here. Pass only what the person said or chose. It keeps the answers for this connection, ' +
    'and returns what is still missing as questions with options, or else the complete brief for campaigns_launch.',
  input: briefAnswers.extend({
    options: briefAnswers.shape.options.describe(OPTION_NAMES.join(', ')),
    templateId: z.string().max(64).optional(),
    restart: z.boolean().optional().describe('Forget earlier answers'),
    after: after.optional().describe('nextCursor'),
  }),
  output: z.object({
    complete: z.boolean(),
    message: z.string(),
    questions: z.array(
      z.object({
        field: z.string(),
        question: z.string(),
        problem: z.string().optional(),
        options: z.array(z.object({ value: z.union([z.string(), z.number()]), label: z.string() })),
        moreOptions: z.number().optional(),
      }),
    ),
    /** The answers so far, until it is complete. */
    brief: z.looseObject({}),
    notes: z.array(z.string()),
    leftOutCount: z.number().optional(),
    leftOut: z.array(z.string()),
    adCount: z.number().optional(),
    ads: z
      .array(
        z.object({
          name: z.string(),
          kind: z.string(),
          ratios: z.array(z.string()),
          cards: z.array(z.string()).optional(),
          url: z.string().optional(),
        }),
      )
      .optional(),
    nextCursor: nextCursor.optional(),
    reusedCopy: texts.optional(),
    writing: z.object({ advice: z.string(), runningAds: z.array(texts) }).optional(),
  }),
  async run({ templateId, restart, after, ...given }, { deps, principal, ...call }) {
    const reach = await call.reach();
    const kept = restart ? {} : await keptAnswers(deps, principal, reach);
    const template = templateId ? await answersOfTemplate(deps, principal, templateId) : {};
    const { form, leftOut, ready } = await reviewBrief(
      deps,
      principal,
      reach,
      combineAnswers(reach, kept, template, given),
    );
    await saveAnswers(deps.db, principal.credentialId, form.answers, deps.clock.now());
    return {
      complete: Boolean(ready),
      questions: form.questions,
      brief: form.brief,
      notes: form.notes,
      leftOutCount: leftOut.length || undefined,
      leftOut: leftOut.slice(0, 10),
      ...(ready ? showReady(ready, { after }) : { message: ASK }),
    };
  },
});
