// Tells each case's `Activity` of the real work that its code starts.
import { createHook } from 'node:async_hooks';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import type { Activity } from './activity.js';
import { context } from './context.js';
import { TIMER_RESOURCE } from './timeline.js';

const watched = new Set<Activity>();
const owners = new Map<number, Activity>();

function watchedActivity(): Activity | undefined {
  const own = context.getStore();
  return own?.timeline.isVirtual ? own.activity : undefined;
}

const hook = createHook({
  init(id, type, _trigger, resource) {
    if (type === 'PROMISE' || type === TIMER_RESOURCE) return;
    const activity = watchedActivity();
    if (activity?.started(id, type, resource)) owners.set(id, activity);
  },
  after(id) {
    if (owners.size === 0) return;
    owners.get(id)?.ended(id);
    owners.delete(id);
  },
});

const CHANNELS: Record<string, (socket: Socket) => void> = {
  'net.client.socket': (socket) => watchedActivity()?.addClientSocket(socket),
  'net.server.socket'(socket) {
    for (const activity of watched) {
      if (activity.ports.has(socket.localPort ?? 0)) activity.addServerSocket(socket);
    }
  },
};

/** Reports the connections that the case's servers accept, until the returned function is called. */
export function watchServers(activity: Activity): () => void {
  watched.add(activity);
  return () => {
    watched.delete(activity);
    for (const [id, owner] of owners) if (owner === activity) owners.delete(id);
  };
}

/** Returns the function that takes the hooks off again. */
export function installHooks(): () => void {
  hook.enable();
  const removers = Object.entries(CHANNELS).map(([name, onSocket]) => {
    const listener = (message: unknown): void => onSocket((message as { socket: Socket }).socket);
    subscribe(name, listener);
    return () => unsubscribe(name, listener);
  });
  return () => {
    for (const remove of removers) remove();
    hook.disable();
    context.disable();
  };
}
