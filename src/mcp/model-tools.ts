import type { Principal } from '../domain/access/principal.js';
import type { ReadTools } from '../services/automations/model-step.js';
import type { Deps } from '../services/deps.js';
import { AdmissionError } from './admission-error.js';
import { parseArguments } from './arguments.js';
import { hasRole } from './authority.js';
import { runCall } from './run.js';
import { catalogueOf } from './tools/index.js';

/** Reports only. What an author's own connection said or did is not for a channel to hear. */
const OFFERED = [
  'accounts_list',
  'reporting_overview',
  'performance_period',
  'performance_diagnose',
  'pacing_review',
  'findings_review',
  'budget_recommend',
  'campaigns_structure',
  'creative_insights',
  'creative_review',
  'changes_history',
  'signals_review',
  'search_terms_review',
  'store_revenue',
  'metrics_daily',
];

const READ_ONLY = { toolsets: null, readOnly: true };

/** The tools of an automation's model step, which run as `principal` and leave nothing in its history. */
export function readToolsFor(deps: Deps, principal: Principal): ReadTools {
  const entries = OFFERED.flatMap((name) => catalogueOf(principal).find(name, READ_ONLY) ?? []);
  return {
    listed: entries.map(({ listing: { name, description, inputSchema } }) => ({
      name,
      description,
      inputSchema: inputSchema.properties?.input as Record<string, unknown>,
    })),
    async call({ name, input }) {
      const entry = entries.find(({ tool }) => tool.name === name);
      if (!entry) return 'unknown_tool: you have no such tool. Yours only read.';
      try {
        const args = parseArguments({ input: input || '{}' }, entry.arguments, entry.schema);
        const access = entry.tool.accessFor(args.input);
        if (access.effect !== 'read' || access.scope !== 'read' || !hasRole(principal, access))
          return 'forbidden: your tools only read.';
        return (await runCall(deps, { ...args, principal, access, tool: { ...entry.tool, unrecorded: true } }))
          .content[0].text;
      } catch (error) {
        if (error instanceof AdmissionError) return `invalid_arguments: ${error.message}`;
        throw error;
      }
    },
  };
}
