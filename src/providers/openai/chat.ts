import type { ChatCompletionMessageParam } from 'openai/resources';
import type { LanguageModel, Turn } from '../model.js';
import { PlatformError, quoted } from '../platform-error.js';

function messageOf(turn: Turn): ChatCompletionMessageParam {
  if (turn.role === 'tool') return { role: 'tool', tool_call_id: turn.callId, content: turn.text };
  if (turn.role !== 'assistant') return { role: turn.role, content: turn.text };
  const calls = turn.calls.map(({ id, name, input }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: input },
  }));
  return { role: 'assistant', content: turn.text || null, tool_calls: calls };
}

/** Any endpoint that speaks OpenAI's chat completions. */
export function createChatModel({ url, name, key }: { url: string; name: string; key?: string }): LanguageModel {
  return {
    name,
    async reply({ turns, tools, mayCall, mostTokens, signal }) {
      // Most installations have no model, and should not pay for loading its client.
      const { default: OpenAI } = await import('openai');
      // Each is given, or the client would take it from OPENAI_ variables that were meant for another endpoint.
      const identity = { apiKey: key ?? 'none', organization: null, project: null };
      const client = new OpenAI({ baseURL: url, ...identity, maxRetries: 0, logLevel: 'off' });
      const request = {
        model: name,
        messages: turns.map(messageOf),
        tools: tools.map(({ inputSchema, ...tool }) => ({
          type: 'function' as const,
          function: { ...tool, parameters: inputSchema },
        })),
        tool_choice: mayCall ? ('auto' as const) : ('none' as const),
        max_completion_tokens: mostTokens,
      };
      const completion = await client.chat.completions.create(request, { signal }).catch((error: Error) => {
        const status = error instanceof OpenAI.APIError ? error.status : undefined;
        const kind = status === 429 ? 'throttled' : status && status < 500 ? 'refused' : 'unknown';
        throw new PlatformError(
          kind,
          `The model's endpoint failed: ${quoted(error.message, key ? [key] : []).slice(0, 300)}`,
        );
      });
      const message = completion?.choices?.[0]?.message;
      if (!message)
        throw new PlatformError('refused', "The model's endpoint did not answer as a chat completions API does.");
      const calls = (message.tool_calls ?? []).flatMap((call) =>
        'function' in call ? { id: call.id, name: call.function.name, input: call.function.arguments } : [],
      );
      const tokens = completion.usage?.total_tokens;
      return {
        text: typeof message.content === 'string' ? message.content : '',
        calls,
        tokens: tokens && tokens > 0 ? Math.ceil(tokens) : undefined,
      };
    },
  };
}
