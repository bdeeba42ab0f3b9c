// The floors of docs/architecture.md. A folder may import those on lower floors, and on its own only those listed here.
const FLOORS = [
  ['protocol', 'util'],
  ['platform', 'ocr'],
  ['input', 'vision'],
  ['policy'],
  ['desktop'],
  ['agent'],
  ['access'],
  ['api'],
  ['http', 'mcp', 'client', 'sdk', 'sandbox', 'tunnel'],
  ['cli', 'doctor', 'server'],
];
const SAME_FLOOR = {
  mcp: ['http', 'client'],
  sdk: ['client'],
  sandbox: ['http', 'mcp', 'client'],
  doctor: ['server'],
  cli: ['doctor', 'server'],
};

const within = (folders) => `^src/(${folders.join('|')})/`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

const floorRules = FLOORS.flatMap((folders, floor) =>
  folders.map((folder) => {
    const allowed = [folder, ...FLOORS.slice(0, floor).flat(), ...(SAME_FLOOR[folder] ?? [])];
    const comment = `${folder} may import only ${allowed.join(', ')}. Move the shared code down, or pass it in.`;
    return forbid(
      `floor-of-${folder}`,
      comment,
      { path: within([folder]) },
      { path: '^src/', pathNot: within(allowed) },
    );
  }),
);

export default {
  forbidden: [
    ...floorRules,
    forbid(
      'folder-without-a-floor',
      'Give a new folder a floor, here and in docs/architecture.md.',
      { path: '^src/', pathNot: within(FLOORS.flat()) },
      {},
    ),
    forbid('source-stands-alone', 'The package ships none of these.', {}, { path: '^(web|tests|scripts|bench)/' }),
    forbid('no-circles', 'Move what both files need into a third.', {}, { circular: true }),
    forbid('unresolved', 'An import that cannot be followed would escape these rules.', {}, { couldNotResolve: true }),
    forbid(
      'step-loads-all-steps',
      'all-steps.ts loads every step and waits for it, so a step that imports it would never finish loading.',
      { path: '^src/agent/steps/' },
      { path: '^src/agent/act/all-steps', reachable: true },
    ),
    forbid(
      'clients-hold-no-server',
      'A client runs in another process, and loads none of the server.',
      { path: within(['client', 'sdk']) },
      { path: '^src/', pathNot: within(['client', 'sdk', 'protocol', 'util']) },
    ),
    forbid(
      'backends-stay-behind-their-interface',
      'Use the interfaces at the top of src/platform. Only what starts a server or a desktop may know a platform.',
      { pathNot: within(['platform', 'sandbox', 'server', 'doctor', 'cli']) },
      { path: '^src/platform/[^/]+/' },
    ),
    forbid(
      'native-code-in-platform',
      'Only src/platform talks to the system.',
      { pathNot: within(['platform']) },
      { path: '^node_modules/(koffi|x11|dbus-native)/' },
    ),
  ],
  options: {
    // TypeScript 7 has no parser that JavaScript can call. This one also keeps the imports of types.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
      extensions: ['.ts', '.tsx', '.js', '.json'],
    },
  },
};
