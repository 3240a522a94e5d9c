import { type Row, sample, timed } from './measure.js';
import type { Product } from './product.js';

/** The stop-loss template over every ad of the product's accounts. */
export async function* automationRows({ agent }: Product): AsyncGenerator<Row> {
  const template = { operation: 'create', templateId: 'stop_loss', timeZone: 'UTC' };
  const { automationId, definition } = await agent.call('workflows_manage', template);
  const source = { operation: 'source', node: definition.sources[0], timeZone: 'UTC' };
  const workflow = { operation: 'workflow', automationId, definition };
  const { checked } = (await agent.call('workflows_preview', source)).sources[0];
  const size = `${checked.toLocaleString('en')} running ads`;
  const cases: [name: string, input: object, count: number, goalMs?: number][] = [
    ['A rule, evaluated', source, 15, 500],
    ['Its preview, with live reads of what it would pause', workflow, 5],
    ['Its 30-day replay', { ...workflow, replay: true }, 5, 3000],
  ];
  for (const [name, input, count, goalMs] of cases)
    yield {
      name: `${name} (${size})`,
      samples: await sample(count, () => timed(() => agent.call('workflows_preview', input))),
      goalMs,
    };
}
