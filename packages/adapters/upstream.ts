import type { Endpoint } from '#model';

/** The ways in which another process can reach a fake server. */
export interface Upstream {
  /** Streamable HTTP. */
  url: string;
  /** HTTP+SSE, the transport of 2024-11-05. */
  sse: string;
  stdio: { command: string; args: string[] };
}

export async function upstreamOf(endpoint: Endpoint): Promise<Upstream> {
  return { url: await endpoint.url(), sse: await endpoint.sse(), stdio: await endpoint.stdio() };
}
