import type { Endpoint } from '#model';
import { ConnectionLost, type Channel, type Peer } from './channel.js';

export async function openMemory(endpoint: Endpoint, peer: Peer): Promise<Channel> {
  const transport = endpoint.transport();
  transport.onmessage = (message) => peer.receive(message);
  transport.onclose = () => peer.lose(new ConnectionLost('the transport closed'));
  await transport.start();
  return { send: (message) => transport.send(message), close: () => transport.close() };
}
