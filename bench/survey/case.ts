import { randomUUID } from 'node:crypto';
import type { Json } from '../../test/support/meta.js';
import type { Scene } from './scene.js';

export interface Case {
  name: string;
  /** As its catalogue lists it. */
  tool?: string;
  /** Untimed. It gives the work to time, which gives the answer whose bytes count. */
  prepare(): Promise<() => Promise<unknown>>;
}

/** By a tool's name, with any detail after a comma: what makes its input, anew for each run. */
export type Inputs = Record<string, () => object | Promise<object>>;

export const REASON = { reason: 'Cost per result has doubled in a week' };

export async function bodyOf(sent: Promise<Response>): Promise<string> {
  const reply = await sent;
  const body = await reply.text();
  if (!reply.ok) throw new Error(`${reply.status}: ${body.slice(0, 500)}`);
  return body;
}

/** A proposal that policy stopped has not done the work. */
const STOPPED = ['blocked', 'failed', 'rejected'];

function casesOf(
  { client }: Scene['agent'],
  inputs: Inputs,
  argumentsOf: (input: Json) => Json,
  suffix: string,
): Case[] {
  return Object.entries(inputs).map(([label, inputOf]) => {
    const [tool = '', ...detail] = label.split(',');
    async function call(args: Json) {
      const answer: Json = await client.callTool({ name: tool, arguments: args });
      const { result = answer.structuredContent } = answer.structuredContent;
      if (answer.isError || STOPPED.includes(result.status)) throw new Error(answer.content[0].text);
      return answer;
    }
    return {
      name: [`\`${tool}\``, ...detail].join(',') + suffix,
      tool,
      async prepare() {
        const args = argumentsOf(await inputOf());
        return () => call(args);
      },
    };
  });
}

export const workspaceCases = ({ agent }: Scene, inputs: Inputs) =>
  casesOf(agent, inputs, ({ userStatement, ...input }) => ({ input, userStatement, idempotencyKey: randomUUID() }), '');

export const accountCases = ({ accountAgent }: Scene, inputs: Inputs) =>
  casesOf(accountAgent, inputs, (input) => input, ' (account token)');
