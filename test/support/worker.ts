import { randomUUID } from 'node:crypto';
import { inject } from 'vitest';
import { type Activities, createActivities } from '../../src/activities/index.js';
import { present } from '../../src/domain/collections.js';
import { Cleanup } from '../../src/runtime/cleanup.js';
import type { Wiring } from '../../src/runtime/wiring.js';
import { startWorker } from '../../src/runtime/worker.js';
import type { Deps } from '../../src/services/deps.js';
import type { TimeBackEnd } from './clock.js';

type Activity = (input: never) => Promise<unknown>;

const spare: TestWorker[] = [];

/**
 * A real worker, on a task queue of its own. It takes as long to start as the rest of an app, so one that is idle when
 * its app ends serves the next. Workflows left from before then fail at their next step, as their records are gone.
 */
export class TestWorker {
  readonly taskQueue = randomUUID();
  private readonly running = new Cleanup();
  private isRunning = false;
  private activities: Activities | undefined;
  private activitiesInHand = 0;

  private constructor(private readonly backEnd: TimeBackEnd) {}

  static take(backEnd: TimeBackEnd): TestWorker {
    return (isShared(backEnd) && spare.pop()) || new TestWorker(backEnd);
  }

  async run(deps: Deps, wiring: Wiring): Promise<void> {
    this.activities = createActivities(deps);
    if (this.isRunning) return;
    const names = Object.keys(this.activities) as (keyof Activities)[];
    const activities = Object.fromEntries(names.map((name) => [name, this.forward(name)]));
    await startWorker(deps, wiring, this.running, { codePath: this.backEnd.bundle, activities });
    this.isRunning = true;
  }

  async stop(): Promise<void> {
    this.isRunning = false;
    await this.running.run();
  }

  async release(): Promise<void> {
    if (!this.isRunning || this.activitiesInHand > 0 || !isShared(this.backEnd)) return this.stop();
    this.activities = undefined;
    spare.push(this);
  }

  private forward(name: keyof Activities): Activity {
    return async (input) => {
      this.activitiesInHand++;
      try {
        return await present(this.activities, 'app')[name](input);
      } finally {
        this.activitiesInHand--;
      }
    };
  }
}

const isShared = ({ address }: TimeBackEnd) => address === inject('servers').temporalAddress;
