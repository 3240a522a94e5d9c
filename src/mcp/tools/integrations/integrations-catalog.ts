import { z } from 'zod';
import { PROVIDERS, termsOf } from '../../../providers/catalogue.js';
import { connectorOf } from '../../../services/integrations/sources.js';
import { defineTool, READ } from '../../tool.js';

const strings = z.array(z.string());

export const integrationsCatalog = defineTool({
  name: 'integrations_catalog',
  area: 'integrations',
  access: READ,
  narrows: false,
  description:
    'List what can be connected, how each provider authenticates, what it provides, and what its setup page asks the person for.',
  input: z.strictObject({}),
  output: z.object({
    providers: z.array(
      z.object({ provider: z.string(), name: z.string(), authentication: strings, provides: strings, fields: strings }),
    ),
  }),
  run: async (_input, { deps, principal }) => ({
    providers: PROVIDERS.map((provider) => ({
      provider,
      name: termsOf(provider).name,
      authentication: connectorOf(deps, provider).login(principal.workspace.kind === 'sandbox' ? deps.publicUrl : null)
        ? ['oauth', 'token']
        : ['token'],
      provides: termsOf(provider).provides,
      fields: termsOf(provider).fields.map(({ label }) => label),
    })),
  }),
});
