import { spawn } from 'node:child_process';
import type { Endpoint } from '#model';
import { ConnectionLost, type Channel, type Peer } from './channel.js';

export async function openStdio(endpoint: Endpoint, peer: Peer): Promise<Channel> {
  const { command, args } = await endpoint.stdio();
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const lose = (): void => peer.lose(new ConnectionLost('the server process ended'));
  const ended = new Promise((resolve) => child.on('close', resolve).on('error', resolve));
  void ended.then(lose);
  child.stdin.on('error', lose);

  const lines = peer.lines((line) => {
    if (line) peer.receive(JSON.parse(line));
  });
  child.stdout.on('data', (chunk: Buffer) => lines.push(chunk));

  return {
    async send(message) {
      child.stdin.write(`${JSON.stringify(message)}\n`);
    },
    async close() {
      child.kill();
      await ended;
    },
  };
}
