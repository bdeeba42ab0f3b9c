import type { ToolSet } from '../mcp/tool.js';
import type { DisplayOptions } from './display.js';

export const DEFAULT_WATCHDOG_SECONDS = 30;

/** What decides which desktop an agent gets, and on what terms. */
export interface DesktopOptions extends DisplayOptions {
  tools: ToolSet;
  watchdogSeconds: number;
  /** Whether the trace has pictures. */
  tracePictures: boolean;
}

/** An MCP client starts the server itself when none is running. With these flags, it starts one like this. */
export function flagsToRepeat({ sandbox, backend, tools, watchdogSeconds, tracePictures }: DesktopOptions): string[] {
  return [
    ...(sandbox ? ['--sandbox', `${sandbox.width}x${sandbox.height}`] : []),
    ...(backend === 'auto' ? [] : ['--backend', backend]),
    ...(tools === 'all' ? [] : ['--tools', tools]),
    ...(watchdogSeconds === DEFAULT_WATCHDOG_SECONDS ? [] : ['--watchdog', String(watchdogSeconds)]),
    ...(tracePictures ? [] : ['--no-trace-pictures']),
  ];
}
