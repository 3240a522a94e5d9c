import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { limitArrival } from '../api/arrival.js';
import { MINUTE, SECOND } from '../domain/time.js';
import type { Cleanup } from './cleanup.js';
import { listen } from './ports.js';
import type { Settings } from './settings.js';

/** `limitArrival` bounds the body. Without a `requestTimeout`, Node would by default not bound the headers either. */
const TIMEOUTS = { keepAliveTimeout: 65 * SECOND, headersTimeout: MINUTE, requestTimeout: 0 };

export interface HttpServer {
  url: string;
  /** Until this is called, every request is told to come back. */
  serve(listener: RequestListener): void;
}

/** Takes the port before anything else starts, so that a clash is reported at once. */
export async function openHttpServer(settings: Settings, port: number, cleanup: Cleanup): Promise<HttpServer> {
  let handle: RequestListener = (_request, response) => {
    const body = { error: 'temporarily_unavailable', message: 'Countersign is starting. Try again in a few seconds.' };
    response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '2' }).end(JSON.stringify(body));
  };
  let inFlight = 0;
  const closeIfDrained = () => !server.listening && inFlight === 0 && server.closeAllConnections();
  const server = createServer(TIMEOUTS, (request, response) => {
    limitArrival(request, response);
    inFlight++;
    response.once('close', () => {
      inFlight--;
      closeIfDrained();
    });
    // A busy connection would otherwise go on bringing requests to a server that is stopping.
    if (!server.listening) response.setHeader('connection', 'close');
    handle(request, response);
  });
  const bound = await listen(server, port, settings.COUNTERSIGN_HOST);
  async function close() {
    if (!server.listening) return;
    const cutOff = setTimeout(() => server.closeAllConnections(), settings.COUNTERSIGN_SHUTDOWN_SECONDS * SECOND);
    const closed = once(server.close(), 'close');
    closeIfDrained();
    await closed;
    clearTimeout(cutOff);
  }
  cleanup.add(close);
  return {
    url: settings.COUNTERSIGN_URL ?? `http://127.0.0.1:${bound}`,
    serve(listener) {
      handle = listener;
      // Again, so that requests drain before what they use is closed.
      cleanup.add(close);
    },
  };
}
