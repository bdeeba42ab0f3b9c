import koffi from 'koffi';
import { ScreenControlError } from '../../protocol/errors.js';
import type { Opened } from '../host.js';
import type { Win32 } from './native/api.js';
import * as c from './native/constants.js';
import { SHELLEXECUTEINFOW } from './native/structs.js';
import { identify } from './processes.js';

/** Does what a double click would. Gives no pid when a running program took the document. For a helper process. */
export function shellOpen(api: Win32, target: string): Opened {
  // Shell extensions need this kind of apartment.
  api.CoInitializeEx(0, c.COINIT_APARTMENTTHREADED | c.COINIT_DISABLE_OLE1DDE);
  const request = {
    cbSize: koffi.sizeof(SHELLEXECUTEINFOW),
    fMask: c.SEE_MASK_NOCLOSEPROCESS | c.SEE_MASK_NOASYNC | c.SEE_MASK_FLAG_NO_UI,
    lpFile: target,
    nShow: c.SW_SHOWNORMAL,
    hProcess: 0,
  };
  if (!api.ShellExecuteExW(request)) {
    const error = api.GetLastError();
    const reason = error === c.ERROR_NO_ASSOCIATION ? 'no program is set up for its type' : `Windows error ${error}`;
    throw new ScreenControlError('OPERATION_FAILED', `Windows could not open it: ${reason}.`, {
      remediation: 'Launch a program by name, with the file or URL in `args`.',
    });
  }
  if (!request.hProcess) return { pid: null, programs: [] };
  const pid = api.GetProcessId(request.hProcess);
  // Asked while we hold the handle, as it may pass the document to a running copy of itself and end at once.
  const name = identify(api, request.hProcess)?.name;
  api.CloseHandle(request.hProcess);
  return { pid: pid || null, programs: name ? [name] : [] };
}
