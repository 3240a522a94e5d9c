import { join } from 'node:path';
import { run } from '../../src/runtime/embedded/programs.js';

/** The paths of a new self-signed certificate for this machine, and of its key. */
export async function makeCertificate(directory: string) {
  const [key, cert] = [join(directory, 'key.pem'), join(directory, 'cert.pem')];
  const extensions = ['subjectAltName=DNS:localhost,IP:127.0.0.1', 'basicConstraints=CA:FALSE'];
  const names = ['-subj', '/CN=localhost', ...extensions.flatMap((one) => ['-addext', one])];
  await run('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...names]);
  return { key, cert };
}
