import {
  buildSchema,
  type DocumentNode,
  executeSync,
  GraphQLError,
  GraphQLIncludeDirective,
  type GraphQLNamedType,
  getDirectiveValues,
  getNamedType,
  getOperationAST,
  isObjectType,
  Kind,
  parse,
  type SelectionSetNode,
  validate,
  valueFromASTUntyped,
} from 'graphql';
import { denied, rootOf, UNAPPROVED } from './resolvers.js';
import { SCHEMA } from './schema.js';
import type { Store } from './store.js';

const schema = buildSchema(SCHEMA);
const PERSONAL = ['shippingAddress', 'displayName', 'firstName', 'lastName', 'defaultEmailAddress', 'defaultAddress'];

type Variables = Record<string, unknown>;

/** Scalars are free, an object costs 1, and a connection 2 and its nodes' cost, scaled by the logarithm of their number. */
function costOf(document: DocumentNode, variables: Variables) {
  let isPersonal = false;
  function costIn(parent: GraphQLNamedType | null | undefined, selections: SelectionSetNode | undefined): number {
    if (!isObjectType(parent) || !selections) return 0;
    const costs = selections.selections.map((node) => {
      if (getDirectiveValues(GraphQLIncludeDirective, node, variables)?.if === false) return 0;
      if (node.kind === Kind.INLINE_FRAGMENT) return costIn(parent, node.selectionSet);
      const { value: name } = node.name;
      if (node.kind === Kind.FRAGMENT_SPREAD) {
        const fragments = document.definitions.filter((one) => one.kind === Kind.FRAGMENT_DEFINITION);
        return costIn(parent, fragments.find((one) => one.name.value === name)?.selectionSet);
      }
      isPersonal ||= PERSONAL.includes(name);
      const type = getNamedType(parent.getFields()[name]?.type);
      if (!isObjectType(type) || name === 'pageInfo') return 0;
      const inner = costIn(type, node.selectionSet);
      if (!type.name.endsWith('Connection')) return inner + (name === 'edges' ? 0 : 1);
      const first = node.arguments?.find((argument) => argument.name.value === 'first');
      return (
        2 +
        inner * Math.floor(2 * Math.log(Math.max(2, Number(first && valueFromASTUntyped(first.value, variables)) || 0)))
      );
    });
    return costs.reduce((total, cost) => total + cost, 0);
  }
  const operation = getOperationAST(document);
  const cost = operation?.operation === 'mutation' ? 10 : costIn(schema.getQueryType(), operation?.selectionSet);
  return { cost, isPersonal };
}

/** The body of the reply, whose status is 200 whatever went wrong. */
export function answer(store: Store, query: string, variables: Variables): object {
  try {
    const document = parse(query, { maxTokens: 5000 });
    const errors = validate(schema, document);
    if (errors.length > 0) return { errors };
    const { cost, isPersonal } = costOf(document, variables);
    const { mostCost: maxCost, personalData } = store.settings;
    if (isPersonal && personalData === 'not_on_plan') return { errors: [denied(UNAPPROVED)] };
    if (cost > maxCost) {
      const message = `Query cost is ${cost}, which exceeds the single query max cost limit (${maxCost}).`;
      return { errors: [{ message, extensions: { code: 'MAX_COST_EXCEEDED', cost, maxCost } }] };
    }
    const { isTaken, throttleStatus } = store.draw(cost);
    const extensions = { cost: { requestedQueryCost: cost, actualQueryCost: isTaken ? cost : null, throttleStatus } };
    if (!isTaken) return { errors: [{ message: 'Throttled', extensions: { code: 'THROTTLED' } }], extensions };
    return { ...executeSync({ schema, document, variableValues: variables, rootValue: rootOf(store) }), extensions };
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  }
}
