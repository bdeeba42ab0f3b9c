import type { Check } from '../doctor/check.js';
import { examine } from '../doctor/index.js';
import { dataFolder } from '../util/data-folder.js';
import type { DesktopFlags } from './options.js';
import { print } from './output.js';

type DoctorFlags = Pick<DesktopFlags, 'dataDir' | 'backend' | 'sandbox'> & { json?: boolean; selfTest?: boolean };

const MARKS: Record<Check['status'], string> = { ok: 'ok  ', limited: 'note', failed: 'FAIL' };

function describe({ name, status, detail, fix }: Check): string {
  return `${MARKS[status]} ${name.padEnd(20)} ${detail}${fix ? `\n${' '.repeat(26)}${fix}` : ''}`.trimEnd();
}

export async function doctor(flags: DoctorFlags): Promise<void> {
  const options = { dataDir: dataFolder(flags.dataDir), backend: flags.backend, sandbox: flags.sandbox };
  const checks = await examine(options);
  if (flags.selfTest) checks.push(...(await (await import('../doctor/self-test/index.js')).selfTest(options)));
  const ok = checks.every(({ status }) => status !== 'failed');
  if (flags.json) print(JSON.stringify({ ok, checks }, null, 2));
  else print(...checks.map(describe));
  process.stdout.write('', () => process.exit(ok ? 0 : 1));
}
