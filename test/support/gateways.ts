import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect, createSecureServer } from 'node:http2';
import { promisify } from 'node:util';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { listen } from '../../src/runtime/ports.js';
import { makeCertificate } from './certificate.js';
import { serveOnLoopback } from './loopback.js';

/** A proxy that takes the ports in turn. */
export function startBalancer(ports: number[], cleanup: Cleanup): Promise<string> {
  let turn = 0;
  return serveOnLoopback((asked, answer) => {
    const { method, url: path } = asked;
    const headers = { ...asked.headers, 'x-forwarded-for': '203.0.113.7' };
    const passed = request({ host: '127.0.0.1', port: ports[turn++ % ports.length], method, path, headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode as number, reply.headers)),
    );
    asked.pipe(passed.on('error', () => answer.destroy()));
  }, cleanup);
}

/** As Temporal Cloud does, it wants TLS and an API key, and keeps the operator service to itself. */
export async function startTemporalGateway(address: string, directory: string, apiKey: string, cleanup: Cleanup) {
  const { key, cert } = await makeCertificate(directory);
  const upstream = connect(`http://${address}`);
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }).on(
    'stream',
    (stream, headers) => {
      stream.on('error', () => {});
      if (headers.authorization !== `Bearer ${apiKey}` || headers[':path']?.includes('OperatorService'))
        return stream.respond({ 'content-type': 'application/grpc', 'grpc-status': '7' }, { endStream: true });
      const passed = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.close());
      const trailers = {};
      passed.on('trailers', (sent) => Object.assign(trailers, sent));
      passed.on('response', (sent) => {
        if (stream.destroyed || stream.closed) return;
        if (sent['grpc-status']) return stream.respond(sent, { endStream: true });
        stream.respond(sent, { waitForTrailers: true });
        passed.pipe(stream.once('wantTrailers', () => stream.sendTrailers(trailers)));
      });
      stream.on('close', () => passed.close()).pipe(passed);
    },
  );
  cleanup.add(() => {
    upstream.destroy();
    return promisify(server.close.bind(server))();
  });
  return { cert, port: await listen(server, 0, '127.0.0.1') };
}
