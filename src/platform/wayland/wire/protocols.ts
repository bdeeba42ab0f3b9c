/**
 * The part of each Wayland interface that is used here: its requests, then its events, each in the order of their
 * numbers and up to the last one needed. A letter stands for an argument: `i` int, `u` unsigned, `f` fixed point,
 * `s` string, `a` array of unsigned, `o` object, `n` new object, `h` file descriptor.
 */
const DATA_CONTROL = {
  manager: ['create_data_source:n get_data_device:no', ''],
  device: [
    'set_selection:o destroy: set_primary_selection:o',
    'data_offer:n selection:o finished: primary_selection:o',
  ],
  source: ['offer:s destroy:', 'send:sh cancelled:'],
  offer: ['receive:sh destroy:', 'offer:s'],
} as const;

const DECLARATIONS = {
  wl_display: ['sync:n get_registry:n', 'error:ous delete_id:u'],
  wl_registry: ['bind:usun', 'global:usu global_remove:u'],
  wl_callback: ['', 'done:u'],
  wl_seat: ['get_pointer:n get_keyboard:n', 'capabilities:u'],
  wl_keyboard: ['', 'keymap:uhu'],
  wl_output: ['', 'geometry:iiiiissi mode:uiii done: scale:i'],
  zxdg_output_manager_v1: ['destroy: get_xdg_output:no', ''],
  zxdg_output_v1: ['destroy:', 'logical_position:ii logical_size:ii'],
  wl_shm: ['create_pool:nhi', ''],
  wl_shm_pool: ['create_buffer:niiiiu destroy:', ''],
  wl_buffer: ['destroy:', ''],
  zwlr_screencopy_manager_v1: ['capture_output:nio', ''],
  zwlr_screencopy_frame_v1: ['copy:o destroy:', 'buffer:uuuu flags:u ready:uuu failed:'],
  zwlr_virtual_pointer_manager_v1: ['create_virtual_pointer:on', ''],
  zwlr_virtual_pointer_v1: [
    'motion:uff motion_absolute:uuuuu button:uuu axis:uuf frame: axis_source:u axis_stop:uu axis_discrete:uufi',
    '',
  ],
  zwp_virtual_keyboard_manager_v1: ['create_virtual_keyboard:on', ''],
  zwp_virtual_keyboard_v1: ['keymap:uhu key:uuu modifiers:uuuu', ''],
  zwlr_foreign_toplevel_manager_v1: ['', 'toplevel:n'],
  zwlr_foreign_toplevel_handle_v1: [
    'set_maximized: unset_maximized: set_minimized: unset_minimized: activate:o close: set_rectangle:oiiii destroy:',
    'title:s app_id:s output_enter:o output_leave:o state:a done: closed: parent:o',
  ],
  ext_idle_notifier_v1: ['destroy: get_idle_notification:nuo get_input_idle_notification:nuo', ''],
  org_kde_kwin_idle: ['get_idle_timeout:nou', ''],
  idle_notification: ['', 'idled: resumed:'],
  // The two families differ in name alone.
  zwlr_data_control_manager_v1: DATA_CONTROL.manager,
  ext_data_control_manager_v1: DATA_CONTROL.manager,
  data_control_device: DATA_CONTROL.device,
  data_control_source: DATA_CONTROL.source,
  data_control_offer: DATA_CONTROL.offer,
} as const;

export type InterfaceName = keyof typeof DECLARATIONS;

interface MessageType {
  name: string;
  signature: string;
}

function parse(declaration: string): MessageType[] {
  return [...declaration.matchAll(/(\w+):(\w*)/g)].map(([, name = '', signature = '']) => ({ name, signature }));
}

export const PROTOCOLS = Object.fromEntries(
  Object.entries(DECLARATIONS).map(([name, [requests, events]]) => [
    name,
    { requests: parse(requests), events: parse(events) },
  ]),
) as Record<InterfaceName, { requests: MessageType[]; events: MessageType[] }>;
