import type { Command } from 'commander';
import { DEFAULT_STANDARD, standardFor } from '../../domain/reporting/findings/standard.js';
import { editStandard } from '../../services/reporting/edit-standard.js';
import { currentStandard } from '../../store/reporting/standards.js';
import { addSettingsCommands } from './settings-commands.js';

export function addStandardCommands(program: Command): void {
  addSettingsCommands(program.command('standard').description('show and change what findings are measured against'), {
    title: 'Standard',
    example: 'maxFrequency=5',
    current: currentStandard,
    inForce: standardFor,
    defaults: DEFAULT_STANDARD,
    edit: editStandard,
  });
}
