import type { Endpoint } from '#model';

/** Both ways in which another process can reach a fake server. */
export interface Upstream {
  url: string;
  stdio: { command: string; args: string[] };
}

export async function upstreamOf(endpoint: Endpoint): Promise<Upstream> {
  return { url: await endpoint.url(), stdio: await endpoint.stdio() };
}
