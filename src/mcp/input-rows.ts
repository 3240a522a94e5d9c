import type { JsonSchema } from './arguments.js';

export const code = (text: unknown): string => `\`${text}\``;

const number = (value: number) => value.toLocaleString('en-US');

function range(least: number | undefined, most: number | undefined, unit = ''): string | undefined {
  if (least === undefined) return most === undefined ? undefined : `at most ${number(most)}${unit}`;
  if (most === undefined) return `at least ${number(least)}${unit}`;
  return `${least === most ? '' : `${number(least)} to `}${number(most)}${unit}`;
}

const itemsOf = ({ items }: JsonSchema) => items as JsonSchema | undefined;

function typeOf(schema: JsonSchema): string {
  const items = itemsOf(schema);
  if (items) return `${typeOf(items)}[]`;
  if (!schema.type) throw new Error(`The reference cannot describe this input yet: ${JSON.stringify(schema)}`);
  return String(schema.format ?? schema.type);
}

function limitsOf(schema: JsonSchema): string {
  const items = itemsOf(schema);
  const each = items && limitsOf(items);
  return [
    schema.enum?.map(code).join(', '),
    typeof schema.exclusiveMinimum === 'number' && `above ${number(schema.exclusiveMinimum)}`,
    range(schema.minimum, schema.maximum),
    range(schema.minLength, schema.maxLength, ' characters'),
    range(schema.minItems, schema.maxItems, ' items'),
    schema.pattern && code(schema.pattern),
    each && `each ${each}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Each text has what is code between backticks. */
export interface InputRow {
  name: string;
  type: string;
  required: boolean;
  preset: string;
  limits: string;
  description: string;
}

/** One row for each property. Those of a nested object follow it, named by their path. */
export function inputRows(schema: JsonSchema, prefix = ''): InputRow[] {
  return Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>).flatMap(([name, property]) => {
    const items = itemsOf(property);
    const row = {
      name: code(prefix + name),
      type: typeOf(property),
      required: schema.required?.includes(name) ?? false,
      preset: property.default === undefined ? '' : code(JSON.stringify(property.default)),
      limits: limitsOf(property),
      description: property.description ?? '',
    };
    return [row, ...inputRows(items ?? property, `${prefix}${name}${items ? '[]' : ''}.`)];
  });
}
