/** A full collection that also shrinks the heap, which only the inspector can ask for. It opens no port. */
export async function collectGarbage(): Promise<void> {
  // A build of Node may lack it.
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Not within the inspector's own callback, where it would wait for itself.
  setImmediate(() => session.disconnect());
}
