import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import {
  buildClientSchema,
  buildSchema,
  isObjectType,
  NoDeprecatedCustomRule,
  parse,
  specifiedRules,
  validate,
} from 'graphql';
import { QUERIES } from '../../src/providers/shopify/queries.js';
import { SCHEMA } from '../../src/sandbox/shopify/schema.js';

// Checks our queries, and the sandbox's schema, against Shopify's own. docs/stores.md says where to get that.
const [path] = process.argv.slice(2);
if (!path) throw new Error("Give the path of Shopify's admin_VERSION.json.gz");
const introspection = JSON.parse(gunzipSync(readFileSync(path)).toString());
const real = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

const problems = Object.entries(QUERIES).flatMap(([name, query]) =>
  validate(real, parse(query), [...specifiedRules, NoDeprecatedCustomRule]).map(({ message }) => `${name}: ${message}`),
);
const types = Object.values(buildSchema(SCHEMA).getTypeMap())
  .filter(isObjectType)
  .filter(({ name }) => !name.startsWith('__'));
const fields = types.flatMap((type) =>
  Object.values(type.getFields()).map((field) => ({ typeName: type.name, field })),
);
for (const { typeName, field } of fields) {
  const realType = real.getType(typeName);
  const theirs = isObjectType(realType) ? realType.getFields()[field.name] : undefined;
  const takes = (ours: (typeof field.args)[number]) =>
    theirs?.args.some(({ name, type }) => name === ours.name && String(type) === String(ours.type));
  if (String(theirs?.type) !== String(field.type) || !field.args.every(takes))
    problems.push(`${typeName}.${field.name} differs from Shopify's`);
}
console.log(
  problems.join('\n') || `${Object.keys(QUERIES).length} queries and ${fields.length} simulated fields match.`,
);
process.exitCode = problems.length > 0 ? 1 : 0;
