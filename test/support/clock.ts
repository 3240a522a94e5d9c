import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection, type WorkflowExecutionDescription, WorkflowNotFoundError } from '@temporalio/client';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { inject } from 'vitest';
import which from 'which';
import { type Clock, DAY, HOUR } from '../../src/domain/time.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { WORKFLOW_BUNDLE } from '../../src/runtime/worker.js';
import { skipTimeSignal } from './timer-interceptor.js';

/** A Temporal whose timers can be moved on. */
export interface TimeBackEnd {
  address: string;
  client: Client;
  bundle: string;
  skip(ms: number, runningIds: string[]): Promise<unknown>;
}

/** The time-skipping server where its binary is present or is asked for, and otherwise the dev server. */
export function defaultBackEnd(cleanup: Cleanup): Promise<TimeBackEnd> {
  const downloaded = readdirSync(tmpdir()).find((name) => /^temporal-test-server-sdk-typescript-[\d.]+$/.test(name));
  const path = which.sync('temporal-test-server', { nothrow: true }) ?? (downloaded && join(tmpdir(), downloaded));
  const asked = process.env.COUNTERSIGN_TEST_CLOCK;
  return asked === 'time-skipping' || (path && asked !== 'dev-server')
    ? timeSkippingServer(cleanup, path)
    : devServer(cleanup);
}

async function timeSkippingServer(cleanup: Cleanup, path: string | undefined): Promise<TimeBackEnd> {
  const environment = await TestWorkflowEnvironment.createTimeSkipping(
    path ? { server: { executable: { type: 'existing-path', path } } } : {},
  );
  cleanup.add(() => environment.teardown());
  return {
    address: environment.address,
    client: environment.client,
    bundle: WORKFLOW_BUNDLE,
    skip: (ms) => environment.sleep(ms),
  };
}

/** Also the back end of tests that need Schedules, resets or search, which the time-skipping server lacks. */
export async function devServer(cleanup: Cleanup): Promise<TimeBackEnd> {
  const address = inject('servers').temporalAddress;
  const connection = await Connection.connect({ address });
  cleanup.add(() => connection.close());
  const client = new Client({ connection });
  const skip = (ms: number, ids: string[]) =>
    Promise.all(ids.map((id) => client.workflow.getHandle(id).signal(skipTimeSignal, ms).catch(unlessGone)));
  return { address, client, bundle: inject('skippingBundle'), skip };
}

function unlessGone(error: unknown): undefined {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

const isBusy = ({ raw }: WorkflowExecutionDescription) => raw.pendingWorkflowTask || raw.pendingActivities?.length;

/** 18:00 UTC is hours from midnight in every sandbox account's zone, so from then no day ends unless a test ends it. */
export const untilQuietHour = (): number => DAY - ((Date.now() - 18 * HOUR) % DAY);

/** The product's one clock, which a test moves together with Temporal's timers. */
export class TestClock implements Clock {
  constructor(
    private readonly backEnd: TimeBackEnd,
    private readonly workflowIds: () => Promise<string[]>,
    private offsetMs: number,
  ) {}

  now(): Date {
    return new Date(Date.now() + this.offsetMs);
  }

  /** Returns once every workflow has done all that the new time calls for. */
  async advance(ms: number): Promise<void> {
    const running = await this.idle();
    this.offsetMs += ms;
    await this.backEnd.skip(ms, running);
    await this.idle();
  }

  /** Moves the product's time alone, as if Temporal were late. */
  advanceWithoutTimers(ms: number): void {
    this.offsetMs += ms;
  }

  /** Waits until no workflow has a task or an activity in hand. Returns the ids of those that are running. */
  async idle(): Promise<string[]> {
    // Twice in a row, because one workflow can start another between two looks.
    for (let quiet = 0; ; await sleep(10)) {
      const running = await this.runningAmong(await this.workflowIds());
      const busy = running.filter(isBusy);
      quiet = busy.length > 0 ? 0 : quiet + 1;
      if (quiet === 2) return running.map(({ workflowId }) => workflowId);
      // Asking after all of them meanwhile would take the processor from those that work.
      for (const { workflowId } of busy) while ((await this.runningAmong([workflowId])).some(isBusy)) await sleep(40);
    }
  }

  private async runningAmong(ids: string[]): Promise<WorkflowExecutionDescription[]> {
    const describe = (id: string) => this.backEnd.client.workflow.getHandle(id).describe().catch(unlessGone);
    const described = await Promise.all(ids.map(describe));
    return described.filter((workflow) => workflow !== undefined).filter(({ status }) => status.name === 'RUNNING');
  }
}
