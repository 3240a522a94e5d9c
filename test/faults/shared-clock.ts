import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Clock, later } from '../../src/domain/time.js';

/** The time of every process of a rig. It runs with the real time, ahead of it by what a file says. */
export class SharedClock implements Clock {
  private readonly file: string;

  constructor(directory: string) {
    this.file = join(directory, 'clock');
  }

  now = (): Date => later(new Date(), this.aheadMs());

  /** Only while no write is in flight, since the engine waits a request out by this clock. */
  skip(ms: number): void {
    writeFileAtomic.sync(this.file, String(this.aheadMs() + ms));
  }

  private aheadMs(): number {
    return existsSync(this.file) ? Number(readFileSync(this.file, 'utf8')) : 0;
  }
}
