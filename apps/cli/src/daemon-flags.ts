/**
 * For the Node that runs a daemon. Left alone on a large machine, V8 lets a busy daemon's garbage
 * grow to ten times what is in use, and is no faster for it. Flags other than sizes would void
 * Node's own code cache, and so slow the start.
 */
export const DAEMON_NODE_FLAGS: readonly string[] = [
  "--max-semi-space-size=16",
  // Below 2 GiB, V8 collects when the heap has doubled.
  "--max-old-space-size=2000",
];
