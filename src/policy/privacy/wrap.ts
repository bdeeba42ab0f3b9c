/** Marks a member that gives nothing of a private window away, and so is used as the device has it. */
export const UNCHANGED = Symbol('unchanged');

/** Optional members must be named too, so that adding one to a backend does not compile until it is decided here. */
type EveryMember<T> = { [Name in keyof Required<T>]: T[Name] | typeof UNCHANGED };

/**
 * The device with only the members that are named. They are read from it at each use, as some are getters that change
 * once the display has answered.
 */
export function wrap<T extends object>(device: T, members: NoInfer<EveryMember<T>>): T {
  const wrapper = {};
  for (const [name, replacement] of Object.entries(members)) {
    const unchanged = (): unknown => {
      const member = Reflect.get(device, name);
      return typeof member === 'function' ? member.bind(device) : member;
    };
    Object.defineProperty(wrapper, name, replacement === UNCHANGED ? { get: unchanged } : { value: replacement });
  }
  return wrapper as T;
}
