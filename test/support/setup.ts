// This file runs before each test file, but what it imports runs once in a process, as the SDK requires.
import './temporal-runtime.js';
