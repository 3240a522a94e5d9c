import { ApiError } from './errors.js';
import {
  camel,
  type Data,
  enumValues,
  type Field,
  isData,
  isInt64,
  parseFields,
  setValue,
  snake,
} from './vocabulary/schema.js';

/** A message's fields by their JSON names. A list of messages is a shape in an array. */
export interface Shape {
  [key: string]: Leaf | Shape | [Shape];
}

class Leaf {
  constructor(readonly field: Field) {}
}

export function shapeOf(fields: Field[] | string): Shape {
  const shape: Shape = {};
  for (const field of typeof fields === 'string' ? parseFields('', fields) : fields)
    setValue(shape, field.keys, new Leaf(field));
  return shape;
}

/** Reads proto JSON, which also takes snake_case keys and numbers for int64, and gives it back in its canonical form. */
export function readBody(body: Buffer, shape: Shape): Data {
  let json: unknown;
  try {
    json = JSON.parse(body.toString() || '{}');
  } catch {
    throw new ApiError(400, 'Invalid JSON payload received. Unexpected token.');
  }
  return readMessage(json, shape, '');
}

const invalid = (path: string, type: string, value: unknown) =>
  new ApiError(400, `Invalid value at '${path}' (${type}), ${JSON.stringify(value).slice(0, 100)}`);

function readMessage(json: unknown, shape: Shape, path: string): Data {
  if (!isData(json)) throw invalid(path, 'message', json);
  const message: Data = {};
  for (const [name, value] of Object.entries(json)) {
    const key = camel(name);
    const part = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!part)
      throw new ApiError(
        400,
        `Invalid JSON payload received. Unknown name "${name}"${path && ` at '${path}'`}: Cannot find field.`,
      );
    if (value !== null) message[key] = readPart(value, part, `${path && `${path}.`}${snake(key)}`);
  }
  return message;
}

function readPart(value: unknown, part: Shape[string], path: string): unknown {
  const each = (read: (item: unknown, path: string) => unknown) => {
    if (!Array.isArray(value)) throw invalid(path, 'list', value);
    return value.map((item, index) => read(item, `${path}[${index}]`));
  };
  if (Array.isArray(part)) return each((item, at) => readMessage(item, part[0], at));
  if (!(part instanceof Leaf)) return readMessage(value, part, path);
  const { type, isList } = part.field;
  return isList ? each((item, at) => readScalar(item, type, at)) : readScalar(value, type, path);
}

function readScalar(value: unknown, type: string, path: string): unknown {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  if (type === 'int64' && isInt64(text)) return String(BigInt(text));
  if (type === 'int32' && /^-?\d{1,9}$/.test(text)) return Number(text);
  if ((type === 'double' || type === 'float') && text !== '' && Number.isFinite(Number(text))) return Number(text);
  if (type === 'bool' && typeof value === 'boolean') return value;
  if (type === 'string' && typeof value === 'string') return value;
  if (type === 'bytes' && typeof value === 'string' && /^[\w+/=-]*$/.test(value)) return value;
  if (type === 'message' && isData(value)) return value;
  if (enumValues(type)?.includes(text)) return text;
  throw invalid(path, type, value);
}
