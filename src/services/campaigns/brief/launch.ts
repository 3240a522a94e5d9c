import { randomUUID } from 'node:crypto';
import type { Principal } from '../../../domain/access/principal.js';
import type { Answers } from '../../../domain/campaigns/brief/answers.js';
import { adsOf, type Copy, type Texts } from '../../../domain/campaigns/brief/copy.js';
import { describeBrief } from '../../../domain/campaigns/brief/describe.js';
import type { Question } from '../../../domain/campaigns/brief/questionnaire.js';
import { endsOf } from '../../../domain/campaigns/brief/schedule.js';
import { campaignDescription } from '../../../domain/campaigns/description.js';
import { shapeFaults } from '../../../domain/campaigns/documents.js';
import { type Fault, fieldOf, LaunchRefusal, rewordFaults } from '../../../domain/campaigns/launch.js';
import { digestOf } from '../../../domain/digest.js';
import { Refusal } from '../../../domain/refusal.js';
import { deleteAnswers } from '../../../store/campaigns/briefs.js';
import { listDrafts } from '../../../store/campaigns/drafts.js';
import type { Reach } from '../../access/accounts.js';
import type { Deps } from '../../deps.js';
import { type Publication, planPublication } from '../publish.js';
import { combineAnswers, DEFAULT_LABEL, keptAnswers, reviewBrief } from './review.js';

export interface LaunchRequest extends Answers, Texts {
  copies?: Copy[];
  startDate?: string;
  endDate?: string;
}

/** The brief's names for the fields of a description, where they differ. */
const BRIEF_FIELDS: Record<string, string> = {
  link: 'destinationUrl',
  primaryTexts: 'primaryText',
  headlines: 'headline',
  descriptions: 'description',
  startAt: 'schedule',
  endAt: 'schedule',
  media: 'creatives',
  postId: 'creatives',
  id: 'target',
  ads: 'target',
};

function inBriefTerms(fault: Fault): Fault {
  const field = fieldOf(fault);
  const isOfOneAd = /^(primaryTexts|headlines|descriptions|media|cards)$/.test(field) && fault.key;
  return {
    ...fault,
    path: BRIEF_FIELDS[field] ?? field,
    message: isOfOneAd ? `${fault.message} (${fault.key})` : fault.message,
  };
}

function incomplete(questions: Question[]): Refusal {
  const open = questions.map(({ field, question, problem }) => `${field}: ${problem ?? question}`);
  return new Refusal(
    'brief_incomplete',
    `The brief is not complete, and launch_brief gives the options. ${open.join(' ')}`,
  );
}

function withDates(answers: Answers, { startDate, endDate }: LaunchRequest): Answers {
  const [from, to] = answers.schedule ? endsOf(answers.schedule) : [];
  const [start, end] = [startDate ?? from ?? 'now', endDate ?? to];
  return startDate || endDate ? { ...answers, schedule: end ? `${start} to ${end}` : start } : answers;
}

/**
 * Plans a complete brief, with whatever the connection has answered before. Its description is kept as a draft, whose
 * client id comes from its content: so the same launch, asked for again, is a further attempt and never a second copy.
 */
export async function planBrief(
  deps: Deps,
  principal: Principal,
  reach: Reach,
  request: LaunchRequest,
): Promise<Publication> {
  const { copies = [], primaryText, headline, description, startDate: _, endDate: __, ...given } = request;
  const answers = withDates(combineAnswers(reach, await keptAnswers(deps, principal, reach), given), request);
  if (copies[0] || primaryText) answers.copy ??= 'provided';
  const { form, leftOut, ready } = await reviewBrief(deps, principal, reach, answers);
  if (!ready) throw incomplete(form.questions);

  const { account, brief, creatives, reused, label } = ready;
  const notes = [...form.notes, ...leftOut];
  if (!brief.copy && (copies[0] || primaryText || headline || description))
    notes.unshift('The texts are not used, since this launch makes no new creative.');
  const texts = {
    primaryText: primaryText ?? reused?.primaryText,
    headline: headline ?? reused?.headline,
    description: description ?? reused?.description,
  };
  const ads = adsOf(creatives, brief.copy ? copies : [], texts);
  // Read as a stored draft will be, so that publishing it later means the same.
  const { data: source, error } = campaignDescription.safeParse(describeBrief(ready, ads));
  if (error) throw new LaunchRefusal(shapeFaults(error).map(inBriefTerms));
  // By the schedule as it is written, since a start leaves the description once its day has come.
  const content = digestOf([describeBrief({ ...ready, schedule: {} }, ads), brief.schedule ?? null]);
  const clientId = `launch-${content.slice(0, 24)}`;
  const drafts = await listDrafts(deps.db, { accountIds: [account.id] });
  const earlier = drafts.find((one) => one.clientId === clientId);
  const draft = earlier ?? { id: randomUUID(), accountId: account.id, clientId, revision: 0, actionId: null };
  const { plan, record } = await planPublication(deps, account, { ...draft, name: label }, source).catch((error) => {
    if (error instanceof Refusal && error.code === 'no_change')
      throw new Refusal(error.code, `${error.message} For a second copy, give another purpose.`);
    return rewordFaults(inBriefTerms)(error);
  });
  // Names carry their day, so the planner cannot recognise a changed brief of another day.
  const namesake = drafts.find(({ name, actionId }) => actionId && name === label);
  if (namesake && !earlier && label !== DEFAULT_LABEL && !plan.launch?.attemptNotes?.length)
    notes.unshift(
      `The launch ${namesake.actionId} is also called "${label}", and this one reuses nothing of it. campaigns_publish_draft finishes that one instead.`,
    );
  return {
    plan: { ...plan, notes: [...plan.notes, ...notes] },
    reason: brief.purpose ?? `Launch "${label}" from its brief.`,
    async record(transaction, proposal) {
      await record(transaction, proposal);
      // The next launch must not inherit what was chosen for this one.
      await deleteAnswers(transaction, principal.credentialId);
    },
  };
}
