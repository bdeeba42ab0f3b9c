// Runs in the test's network namespace. A connection to its socket file names an address there in its first 32 bytes.
import { connect, createServer } from 'node:net';
import { splice } from './splice.mjs';

createServer((socket) => {
  socket.on('error', () => {});
  socket.once('readable', () => {
    const [host, port] = String(socket.read(32) ?? '').split(' ');
    if (!port) return void socket.destroy();
    splice(socket, connect({ host, port: Number(port), noDelay: true }));
  });
}).listen(process.argv[2], () => console.log('ready'));
