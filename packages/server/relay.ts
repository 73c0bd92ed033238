// The stdio server that a client spawns. It passes bytes to the engine in the driver's process,
// and ends when that connection does.
import { connect } from 'node:net';

const [port, key = ''] = process.argv.slice(2);
const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true });
socket.write(key);
process.stdin.pipe(socket).pipe(process.stdout);

socket.on('error', () => (process.exitCode = 1));
socket.on('close', () => process.stdin.destroy());
process.stdout.on('error', () => socket.destroy());
