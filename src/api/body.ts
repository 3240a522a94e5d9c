import type { Context } from 'koa';
import getRawBody from 'raw-body';
import { AdmissionError } from '../mcp/admission-error.js';

const MOST_BYTES = 1024 * 1024;

/** A body that declares itself too large is refused before any of it is read. */
export async function readBytes(
  ctx: Context,
  limit: number,
  tooLarge = { code: 'request_failed', message: `The body is over ${limit / 1024} KB. Send less at once.` },
): Promise<Buffer> {
  try {
    return await getRawBody(ctx.req, { length: ctx.request.length, limit });
  } catch (error) {
    // Draining the rest lets a client that is still sending read our answer.
    ctx.req.resume();
    if ((error as getRawBody.RawBodyError).status === 413)
      throw new AdmissionError(413, tooLarge.code, tooLarge.message);
    throw new AdmissionError(400, 'request_failed', 'The body did not arrive whole. Send it again.');
  }
}

export const readText = async (ctx: Context, limit = MOST_BYTES): Promise<string> =>
  new TextDecoder().decode(await readBytes(ctx, limit));

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new AdmissionError(400, 'request_failed', 'The body is not JSON. Send one JSON object, in UTF-8.');
  }
}

/** For a form's boundaries and fields, beside its file. */
export const FORM_ALLOWANCE = 16 * 1024;

/** A malformed form has no parts. */
export async function parseMultipart(ctx: Context, bytes: Buffer): Promise<{ fields: URLSearchParams; files: File[] }> {
  const body = new Response(new Uint8Array(bytes), { headers: { 'content-type': ctx.get('content-type') } });
  const parts = [...(await body.formData().catch(() => []))];
  return {
    fields: new URLSearchParams(parts.flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : []))),
    files: parts.flatMap(([, value]) => (typeof value === 'string' ? [] : value)),
  };
}
