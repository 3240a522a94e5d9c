export type Message = { [key: string]: unknown };

export const valueAt = (row: unknown, path: string): unknown =>
  path.split('.').reduce((node, key) => (node as Record<string, unknown> | undefined)?.[key], row);

export function put(message: Message, path: string, value: unknown): void {
  const keys = path.split('.');
  const last = keys.pop() as string;
  let node = message;
  for (const key of keys) {
    node[key] ??= {};
    node = node[key] as Message;
  }
  node[last] = value;
}
