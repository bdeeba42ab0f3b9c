/** What the operating system gives the server apart from its desktop. Works with no display. */

export interface ProcessInfo {
  pid: number;
  /** The executable's whole file name, such as `notepad.exe`, never cut short. */
  name: string;
  /** The file that runs, where `name` may be that of a script or of a link to it. */
  executable?: string;
  parent: number;
  /** Part of the system or the login session (init, display, bus, audio, sshd), so never to be killed. */
  system: boolean;
}

/** The two ends of an accepted loopback connection. */
export interface Connection {
  localAddress: string;
  localPort: number;
  remoteAddress: string;
  remotePort: number;
}

export interface Opened {
  /** Null where none is known. */
  pid: number | null;
  /** Names of the program that opens such things, as far as the system tells. It may have been running already. */
  programs: string[];
  /** The process of `pid` was there before, and has only been asked to show something. */
  wasRunning?: boolean;
  /** If the program was running, it has only been brought to the front, and no window will open or change. */
  onlyCallsUp?: boolean;
}

/** A program in the system's own menu. */
export interface MenuEntry {
  /** What the menu shows, in each language that it has. */
  names: string[];
  /** What sort of program it is, such as "Text Editor". */
  kinds: string[];
  /** The bare name of the program that it runs. */
  program: string;
  /** `path` is a packaging tool that does nothing but start `program`. */
  isCarried?: boolean;
  /** Names that the program of its window may have. */
  windowPrograms: string[];
  path: string;
  /** Those that go before a caller's own, and after them. */
  args: [before: string[], after: string[]];
  variables?: Record<string, string>;
  /** The system's own name for an app that only `start` can start. */
  appId?: string;
}

/** A program that `findProgram` or `listMenu` gave, with all of its arguments. */
export interface FoundProgram extends Pick<MenuEntry, 'path' | 'appId'> {
  args: string[];
}

export interface Host {
  readonly os: 'linux' | 'windows' | 'macos';
  /** That of the addresses of the system's own settings pages. */
  readonly settingsScheme?: string;
  /** Undefined for a process that is gone or a zombie. */
  process(pid: number): Promise<ProcessInfo | undefined>;
  /** Ends it by force. */
  kill(pid: number): Promise<void>;
  /** The path of the program that a bare name stands for, or undefined. Never one that needs a shell to run. */
  findProgram(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined>;
  /** Left out where `findProgram` already knows programs by the names that people see. */
  listMenu?(env: NodeJS.ProcessEnv): Promise<MenuEntry[]>;
  /**
   * Has the system start a program that passed the launch rules, and throws if that fails. The pid is the program's own,
   * never an opener's. Undefined, with nothing started, for one whose file is simply to be run.
   */
  start?(program: FoundProgram, env: NodeJS.ProcessEnv): Promise<Opened | undefined>;
  /** Names of the programs that show the window, if this one only asks them to. */
  handsOverTo?(path: string): string[];
  /** Opens a checked URL or document in its usual program, without a shell. */
  open(target: string, env: NodeJS.ProcessEnv): Promise<Opened>;
  /** With the user's variables that it lacks, as MCP clients pass on only a dozen. */
  completeEnvironment?(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv>;
  /** Whether this process and all that it starts end with the owner of its job. Ask before starting any process. */
  endsWithJob?(): boolean;
  /** What a program must have in its environment to show an accessibility tree. */
  treeVariables?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** The value that a process was started with. */
  variableOf?(pid: number, name: string): Promise<string | undefined>;
  /** Whether anything still runs in the session that this process began, even if it has ended itself. */
  sessionLives?(leader: number): Promise<boolean>;
  /** Has the C library hand the system the memory that this process has freed. */
  trimHeap?(): Promise<void>;
  /** Lets only the owner read a folder, and the files that are in it or will be; or one file. */
  restrictToOwner(path: string): Promise<void>;
  /** False when it cannot be known. */
  peerIsSameUser(connection: Connection): Promise<boolean>;
}

/** The process, then its parent, and so on. Pids are reused, so the line can run into itself. */
export async function lineageOf(host: Pick<Host, 'process'>, pid: number): Promise<number[]> {
  const line: number[] = [];
  for (let at: number | undefined = pid; at && !line.includes(at); at = (await host.process(at))?.parent) line.push(at);
  return line;
}
