/** Undoes what was started, last first. */
export class Cleanup {
  private readonly steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.steps.push(step);
  }

  /** One step's failure must not leave the others' processes running. */
  async run(): Promise<void> {
    for (let step = this.steps.pop(); step; step = this.steps.pop()) {
      try {
        await step();
      } catch (error) {
        console.error(`While stopping: ${error instanceof Error ? error.message : error}`);
      }
    }
  }
}

class FinalCleanup extends Cleanup {
  closed = false;

  /** Work that was cut short by a signal must not go on to start anything else. */
  override add(step: () => unknown): void {
    if (this.closed) throw new Error('Already stopping');
    super.add(step);
  }
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a command until it ends or a signal arrives, and then stops all that it started. Returns whether it ended by itself. */
export async function withCleanup(work: (cleanup: Cleanup) => Promise<unknown>): Promise<boolean> {
  const cleanup = new FinalCleanup();
  let stop = () => {};
  const signalled = new Promise<false>((resolve) => {
    stop = () => resolve(false);
  });
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    return await Promise.race([work(cleanup).then(() => true), signalled]);
  } finally {
    cleanup.closed = true;
    await cleanup.run();
    // Only now, so that a second signal cannot cut the cleanup short.
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

export const forever = new Promise<never>(() => {});
