import { mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { indexBy, unique } from '../../domain/collections.js';
import { type AuditHead, compareMarks, listAuditHeads, listAuditRecords } from '../../store/changes/audit.js';
import type { Deps } from '../deps.js';
import { hashOfRecord } from './audit.js';

type Mark = Pick<AuditHead, 'position' | 'hash'> & { at?: Date };

export interface ChainReport {
  workspaceId: string;
  records: number;
  /** Records up to here cannot be cut off the end unnoticed. */
  checkpointed: number;
  fault: string | null;
}

/** The marks in a directory, by workspace. One is `lost` if the database no longer has its record. */
export interface Checkpoints {
  directory: string;
  marks: Map<string, Mark & { lost?: boolean }>;
}

const START: Mark = { position: 0, hash: '' };

/** One file for each workspace, named after it. */
async function checkpointFiles(directory: string): Promise<string[]> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  return (await readdir(directory)).filter((file) => file.endsWith('.json'));
}

/** Those that a declared restore went back behind no longer count. */
export async function readCheckpoints({ db }: Deps, directory: string): Promise<Checkpoints> {
  const read = async (file: string): Promise<Mark & { workspaceId: string }> => ({
    ...JSON.parse(await readFile(join(directory, file), 'utf8')),
    workspaceId: file.slice(0, -5),
  });
  const marks = await Promise.all((await checkpointFiles(directory)).map(read));
  const compared = indexBy(await compareMarks(db, marks), ({ workspaceId }) => workspaceId);
  const current = marks.flatMap(({ workspaceId, ...mark }) => {
    const { lost, superseded } = compared.get(workspaceId) ?? {};
    return superseded && lost ? [] : [[workspaceId, { ...mark, lost }] as const];
  });
  return { directory, marks: new Map(current) };
}

/** Whether the database has gone back behind a checkpoint, with no operator saying so. */
export const isRewound = ({ marks }: Checkpoints): boolean => [...marks.values()].some(({ lost }) => lost);

/** Sets aside the checkpoints of workspaces that were made after the backup. The files stay, as evidence. */
export async function retireCheckpoints(directory: string, workspaceIds: string[]): Promise<void> {
  for (const file of await checkpointFiles(directory))
    if (!workspaceIds.includes(file.slice(0, -5))) await rename(join(directory, file), join(directory, `${file}.lost`));
}

/** Follows the chain from `from` to its end, through each of `marks`. */
async function follow({ db, keyring }: Deps, workspaceId: string, from: Mark, marks: Mark[]) {
  let last = from;
  for (;;) {
    const records = await listAuditRecords(db, workspaceId, last === START ? null : last.position, 1000);
    if (records.length === 0) break;
    for (const record of records) {
      const position = last.position + 1;
      if (record.position < position) return { last, fault: `Record ${record.position} was slipped in.` };
      if (record.position > position) return { last, fault: `Record ${position} was removed.` };
      if (record.hash !== hashOfRecord(keyring, last.hash, record))
        return { last, fault: `Record ${position} was edited.` };
      if (marks.some((mark) => mark.position === position && mark.hash !== record.hash)) {
        return {
          last,
          fault: `Record ${position} is not the one that was checkpointed: the chain was cut and continued.`,
        };
      }
      last = { position, hash: record.hash, at: record.at };
    }
  }
  const end = Math.max(...marks.map((mark) => mark.position));
  return { last, fault: last.position < end ? `Records ${last.position + 1} to ${end} were removed.` : null };
}

/** Moves each checkpoint on, but only along an unbroken chain: a cut must stay visible. */
export async function checkpointAudit(deps: Deps, { directory, marks }: Checkpoints): Promise<void> {
  for (const { workspaceId, ...head } of await listAuditHeads(deps.db)) {
    const checkpoint = marks.get(workspaceId) ?? START;
    if (head.position <= checkpoint.position) continue;
    const { last, fault } = await follow(deps, workspaceId, checkpoint, [head]);
    if (fault) deps.log.error({ workspaceId }, `The audit chain is broken. ${fault}`);
    else await writeFileAtomic(join(directory, `${workspaceId}.json`), JSON.stringify(last));
  }
}

export async function verifyAudit(deps: Deps, directory: string): Promise<ChainReport[]> {
  const { marks } = await readCheckpoints(deps, directory);
  const heads = await listAuditHeads(deps.db);
  const reports: ChainReport[] = [];
  for (const workspaceId of unique([...heads.map((head) => head.workspaceId), ...marks.keys()])) {
    const checkpoint = marks.get(workspaceId) ?? START;
    const head = heads.find((one) => one.workspaceId === workspaceId) ?? START;
    const { last, fault } = await follow(deps, workspaceId, START, [checkpoint, head]);
    reports.push({ workspaceId, records: last.position, checkpointed: checkpoint.position, fault });
  }
  return reports;
}
