import type { Principal } from '../domain/access/principal.js';
import { type Reason, Refusal } from '../domain/refusal.js';
import { frontOf } from './front.js';
import { escapeMarkdown, toMarkdown } from './markdown.js';

export const SANDBOX_NOTICE = 'Sandbox: these accounts are simulated, and no real money is spent.';

export type ToolResult = {
  content: [{ type: 'text'; text: string }];
  structuredContent: Record<string, unknown>;
  isError?: true;
};

const isSandbox = (principal: Principal) => principal.workspace.kind === 'sandbox';
export const sandboxFlagFor = (principal: Principal) => (isSandbox(principal) ? { sandbox: true } : {});
const textFor = (principal: Principal, text: string): ToolResult['content'] => [
  { type: 'text', text: isSandbox(principal) ? `${SANDBOX_NOTICE}\n\n${text}` : text },
];

export function successResult(principal: Principal, data: Record<string, unknown>): ToolResult {
  const { wrap, mostResultBytes } = frontOf(principal);
  const result = {
    content: textFor(principal, toMarkdown(data)),
    structuredContent: wrap({ ...data, ...sandboxFlagFor(principal) }),
  };
  if (Buffer.byteLength(JSON.stringify(result)) <= mostResultBytes) return result;
  throw new Refusal(
    'result_too_large',
    `The result is over ${mostResultBytes.toLocaleString('en')} bytes, so none of it is returned. Ask for a smaller limit, period or selection.`,
  );
}

export const errorResult = (principal: Principal, error: Reason): ToolResult => ({
  isError: true,
  content: textFor(principal, `${error.code}: ${escapeMarkdown(error.message)}`),
  structuredContent: { error, ...sandboxFlagFor(principal) },
});
