/**
 * For the Node that runs a daemon. Left alone on a large machine, V8 lets a busy daemon's garbage
 * grow to ten times what is in use, and is no faster for it. They cannot be set once Node runs.
 */
export const DAEMON_NODE_FLAGS: readonly string[] = [
  "--max-semi-space-size=16",
  "--heap-growing-percent=50",
];
