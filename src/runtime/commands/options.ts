import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseWebAddress, readSettings, type Settings } from '../settings.js';

export const DEFAULT_PORT = 4700;

export const numberBetween =
  (least: number, most: number, whole = true) =>
  (text: string) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${least} to ${most}.`);
  };

export const dataDirOption = () =>
  new Option('--data-dir <dir>', 'where the data is kept (default: ~/.local/share/countersign)');
export const portOption = (fallback: number) =>
  new Option('--port <n>', 'port to listen on; 0 picks a free one')
    .default(fallback)
    .argParser(numberBetween(0, 65_535));
export const jsonOption = () => new Option('--json', 'print one line of JSON');
export const sandboxUrlOption = () =>
  new Option('--sandbox-url <url>', 'use the simulators at this address').argParser((url) =>
    parseWebAddress('--sandbox-url', url),
  );

export const settingsFor = ({ dataDir }: { dataDir?: string }, inherited?: Record<string, string>): Settings =>
  readSettings({ ...process.env, ...inherited, ...(dataDir && { COUNTERSIGN_DATA_DIR: dataDir }) });

export const command = (parent: Command, signature: string, description: string): Command =>
  parent.command(signature).description(description).addOption(dataDirOption());

export const workspaceCommand = (parent: Command, signature: string, description: string): Command =>
  command(parent, signature, description).option(
    '--workspace <name>',
    'needed once there are several besides the sandbox',
  );
