import { z } from 'zod';
import { statusAt } from '../../../domain/changes/status.js';
import { unique } from '../../../domain/collections.js';
import { Refusal } from '../../../domain/refusal.js';
import { clipped } from '../../../domain/text.js';
import { listCalls } from '../../../store/access/calls.js';
import { listProposals } from '../../../store/changes/proposals.js';
import { offset, text } from '../../inputs.js';
import { type Call, defineTool, READ } from '../../tool.js';

const PAGE = 20;
const PAGE_CHARACTERS = 6000;
const EXCERPT = 200;
const IDS = /\b(?:act_\d+|\d{10,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/g;

const input = z.strictObject({
  mode: z
    .enum(['messages', 'message', 'actions'])
    .optional()
    .describe('By default messages, or message if turnId is given'),
  query: text(200).optional().describe('Words that must all appear'),
  beforePosition: z.int().min(1).optional(),
  turnId: z
    .string()
    .regex(/^\d{1,18}$/, 'Use a turnId from the mode "messages"')
    .optional(),
  part: z
    .enum(['user', 'assistant', 'entities'])
    .optional()
    .describe('What was asked, what was returned, or the ids in both'),
  offset,
});
type Query = z.infer<typeof input>;

async function messages({ query, beforePosition }: Query, { deps, principal }: Call) {
  const calls = await listCalls(deps.db, {
    credentialId: principal.credentialId,
    before: beforePosition,
    words: query?.split(/\s+/),
    limit: PAGE + 1,
  });
  const turns = calls.slice(0, PAGE).map(({ id, tool, createdAt, userStatement, errorCode, input }) => ({
    turnId: id,
    position: Number(id),
    at: createdAt.toISOString(),
    tool,
    errorCode,
    input: clipped(JSON.stringify(input), EXCERPT),
    unverifiedStatement: userStatement ? clipped(userStatement, EXCERPT) : undefined,
  }));
  return { turns, nextBeforePosition: calls.length > PAGE ? turns.at(-1)?.position : null };
}

async function message({ turnId, part, offset }: Query, { deps, principal }: Call) {
  const [call] = turnId ? await listCalls(deps.db, { credentialId: principal.credentialId, id: turnId, limit: 1 }) : [];
  if (!call) throw new Refusal('not_found', 'turnId: give one that the mode "messages" lists.');
  const statement = call.userStatement ? `Unverified statement: ${call.userStatement}\n` : '';
  const user = `${statement}Called ${call.tool} with ${JSON.stringify(call.input)}`;
  const assistant = call.result ?? '';
  const parts = { user, assistant, entities: unique(`${user} ${assistant}`.match(IDS) ?? []).join(' ') };
  const whole = [...(part ? parts[part] : `${user}\n\n${assistant}`)];
  const end = offset + PAGE_CHARACTERS;
  return { turnId, text: whole.slice(offset, end).join(''), nextOffset: end < whole.length ? end : null };
}

async function actions({ offset }: Query, { deps, principal, reach }: Call) {
  const { credentialId, workspace } = principal;
  const proposals = await listProposals(deps.db, {
    workspaceIds: [workspace.id],
    within: (await reach()).ids,
    credentialId,
    limit: PAGE + 1,
    offset,
  });
  return {
    actions: proposals.slice(0, PAGE).map((proposal) => ({
      actionId: proposal.id,
      at: proposal.createdAt.toISOString(),
      title: proposal.plan.title,
      status: statusAt(proposal, deps.clock.now()),
    })),
    nextOffset: proposals.length > PAGE ? offset + PAGE : null,
  };
}

export const conversationRecall = defineTool({
  name: 'conversation_recall',
  area: 'knowledge',
  access: READ,
  narrows: true,
  unrecorded: true,
  description:
    "Read this connection's own last 30 days: calls by keyword (messages), one in full (message), or its proposals (actions). A call's record shows what was said then, not what was applied.",
  input,
  output: z
    .object({
      turns: z.array(
        z.object({
          turnId: z.string(),
          position: z.number(),
          at: z.string(),
          tool: z.string(),
          errorCode: z.string().nullable(),
          input: z.string(),
          unverifiedStatement: z.string().optional(),
        }),
      ),
      nextBeforePosition: z.number().nullable(),
      turnId: z.string(),
      text: z.string(),
      actions: z.array(z.object({ actionId: z.string(), at: z.string(), title: z.string(), status: z.string() })),
      nextOffset: z.number().nullable(),
    })
    .partial(),
  run: (query, call) =>
    ({ messages, message, actions })[query.mode ?? (query.turnId ? 'message' : 'messages')](query, call),
});
