// Speaks as a helper process does, and misbehaves on request.
process.on('message', ({ args: [request] }) => {
  if (request === 'freeze') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  else if (request === 'crash') process.send({ type: 'nodes', nodes: [{ id: 'first' }] }, () => process.exit(5));
  else process.send({ type: 'done', result: { pid: process.pid } });
});
process.send({ type: 'done' });
