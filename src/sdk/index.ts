/** The package's public surface. Every later release must keep what is exported here. */
export { type ErrorCode, ScreenControlError } from '../protocol/errors.js';
export type { Copied, SandboxInfo } from '../protocol/sandbox.js';
export type { Step } from '../protocol/step-types.js';
export { ActError } from './act-error.js';
export { ScreenControl } from './client.js';
export { Sandbox, type SandboxOptions } from './sandbox.js';
export type { SandboxPlace } from './sandbox-command.js';
export type { CallName, CallOptions, ClientOptions, Fields, Picture, Reply, ServerEvent } from './types.js';
