import { BASE } from './base.js';
import { COMPONENTS } from './components.js';
import { REVIEW } from './review.js';
import { SHELL } from './shell.js';

export const STYLES = [BASE, SHELL, COMPONENTS, REVIEW].join('');
