import { createChatModel } from '../providers/openai/chat.js';
import type { ModelAccess } from '../services/automations/model-step.js';
import type { Settings } from './settings.js';

export function createModelAccess(settings: Settings): ModelAccess | undefined {
  const { COUNTERSIGN_MODEL_URL: url, COUNTERSIGN_MODEL: name, COUNTERSIGN_MODEL_KEY: key } = settings;
  if (!url || !name) return undefined;
  return {
    model: createChatModel({ url, name, key }),
    dailyTokens: settings.COUNTERSIGN_MODEL_DAILY_TOKENS,
    toolsFor: async (deps, principal) => (await import('../mcp/model-tools.js')).readToolsFor(deps, principal),
  };
}
