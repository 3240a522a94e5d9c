import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isShortButSlow = ({ moduleId }: TestSpecification) =>
  /\/test\/(faults\/short-run|system\/package)\.test\.ts$/.test(moduleId);

/** On a new machine Vitest goes by a file's size, and would end a run waiting for a short file that takes minutes. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    return [...sorted.filter(isShortButSlow), ...sorted.filter((file) => !isShortButSlow(file))];
  }
}
