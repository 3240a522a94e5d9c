export interface ModelTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  input: string;
}

export type Turn =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; calls: ToolCall[] }
  | { role: 'tool'; text: string; callId: string };

export interface ModelRequest {
  turns: Turn[];
  tools: ModelTool[];
  /** False once it has to answer. */
  mayCall: boolean;
  mostTokens: number;
  signal: AbortSignal;
}

/** A language model at the operator's endpoint. It sends each request once, and fails with a `PlatformError`. */
export interface LanguageModel {
  name: string;
  /** `tokens` is missing where the endpoint does not count them. */
  reply(request: ModelRequest): Promise<{ text: string; calls: ToolCall[]; tokens?: number }>;
}
