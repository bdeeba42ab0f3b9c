import koffi, { type TypeObject } from 'koffi';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OUR_MARK } from '../../../src/platform/windows/input/send-input.js';
import * as c from '../../../src/platform/windows/native/constants.js';
import { WM_INPUT } from '../../../src/platform/windows/native/messages.js';
import { RAWINPUTHEADER, RAWKEYBOARD, RAWMOUSE } from '../../../src/platform/windows/native/structs.js';
import { recordPerson } from '../../support/person-listener.js';
import { FakeWindows } from './fake-windows.js';

const OUR_WINDOW = 0x20002;
const [LEFT_CONTROL, LEFT_ALT, VK_LMENU] = [{ MakeCode: 0x1d }, { MakeCode: 0x38 }, 0xa4];

function watching() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const fake = new FakeWindows({ CreateWindowExW: () => OUR_WINDOW, RegisterRawInputDevices: () => 1 });
  const { listener, keys: heard, activity } = recordPerson();
  fake.backend().physicalInput.watch(listener);
  const deliver = (dwType: number, type: TypeObject, event: object): void => {
    fake.calls.GetRawInputData = (_input, _kind, bytes: Buffer) => {
      koffi.encode(bytes, RAWINPUTHEADER, { dwType });
      koffi.encode(bytes, koffi.sizeof(RAWINPUTHEADER), type, event);
      return bytes.length;
    };
    fake.callsTo('export')[0]?.[0](OUR_WINDOW, WM_INPUT, 0, 1);
  };
  const press = (key: object) => deliver(c.RIM_TYPEKEYBOARD, RAWKEYBOARD, key);
  const mouse = (event: object) => deliver(c.RIM_TYPEMOUSE, RAWMOUSE, event);
  return { fake, heard, activity, press, mouse };
}

test("only the person's keys are reported, and Pause does not pass for Ctrl", async () => {
  const { heard, press } = watching();
  press({ VKey: c.VK_ESCAPE, ExtraInformation: OUR_MARK });
  press({ ...LEFT_CONTROL, Flags: c.RI_KEY_E1 });
  press({ VKey: c.VK_ESCAPE });
  await vi.advanceTimersByTimeAsync(1);
  expect(heard).toEqual(['down Escape']);
});

test('a key that came up on a secure screen does not stay down, and one that is held does', async () => {
  const { fake, heard, press } = watching();
  fake.calls.GetAsyncKeyState = (key) => (key === VK_LMENU ? -32768 : 0);
  press(LEFT_CONTROL);
  press(LEFT_ALT);
  await vi.advanceTimersByTimeAsync(2000);
  expect(heard).toEqual(['down ControlLeft', 'down AltLeft', 'up ControlLeft']);
});

test("the person's mouse is activity, ours is not, and a button that came up unseen is released", async () => {
  const { fake, activity, mouse } = watching();
  fake.calls.GetAsyncKeyState = () => 0;
  const [leftDown, leftUp, rightDown] = [1, 2, 4];
  mouse({ ulButtons: leftDown, lLastX: 3, ulExtraInformation: OUR_MARK });
  for (const event of [{ lLastY: -1 }, { ulButtons: leftDown }, { ulButtons: leftUp }]) mouse(event);
  mouse({ ulButtons: (120 << 16) | c.RI_MOUSE_WHEEL });
  mouse({ ulButtons: rightDown });
  await vi.advanceTimersByTimeAsync(2000);
  expect(activity).toEqual(['motion', 'press', 'release', 'wheel', 'press', 'release']);
});
