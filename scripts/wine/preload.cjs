// Wine refuses the keep-alive option on a socket that is still connecting, which fails every fetch().
process.noDeprecation = true;
process.binding('tcp_wrap').TCP.prototype.setKeepAlive = () => 0;

// Wine 10 reads a fifth and a sixth argument for every system call, whether it has them or not. koffi calls from the
// very top of a stack of its own, so that read would hit the guard page above it. This makes that page readable.
const [PAGE_BYTES, MEM_COMMIT, PAGE_READONLY] = [4096, 0x1000, 2];
const kernel32 = require('koffi').load('kernel32.dll');
const end = [0];
kernel32.func('void GetCurrentThreadStackLimits(_Out_ uintptr *, _Out_ uintptr *)')([0], end);
const commit = kernel32.func('uintptr VirtualAlloc(uintptr, size_t, uint, uint)');
commit(end[0], PAGE_BYTES, MEM_COMMIT, PAGE_READONLY);

// Node's loaders ask again and again whether a path is a file or a folder, and Wine takes a millisecond for each yes.
const files = process.binding('fs');
const { internalModuleStat } = files;
const kinds = new Map();
files.internalModuleStat = (...args) => {
  const path = args.at(-1);
  if (!(kinds.get(path) >= 0)) kinds.set(path, internalModuleStat.apply(files, args));
  return kinds.get(path);
};
