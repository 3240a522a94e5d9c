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

export const INPUT_COLUMNS = ['Input', 'Type', 'Required', 'Default', 'Limits', 'Description'];

/** One row for each property. Those of a nested object follow it, named by their path. */
export function inputRows(schema: JsonSchema, prefix = ''): string[][] {
  return Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>).flatMap(([name, property]) => {
    const items = itemsOf(property);
    return [
      [
        code(prefix + name),
        typeOf(property),
        schema.required?.includes(name) ? 'yes' : '',
        property.default === undefined ? '' : code(JSON.stringify(property.default)),
        limitsOf(property),
        property.description ?? '',
      ],
      ...inputRows(items ?? property, `${prefix}${name}${items ? '[]' : ''}.`),
    ];
  });
}
