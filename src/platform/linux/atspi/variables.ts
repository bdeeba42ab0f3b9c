const GTK2_MODULES = ['gail', 'atk-bridge'];

/** GTK 2 has a tree only with these modules. It starts without them where they are not installed. */
export function treeVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const present = env.GTK2_MODULES?.split(':').filter(Boolean) ?? [];
  return { GTK2_MODULES: [...new Set([...present, ...GTK2_MODULES])].join(':') };
}
