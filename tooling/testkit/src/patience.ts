/** For the waits of `vi`. The limit only catches hangs. */
export const PATIENCE = { timeout: 40_000, interval: 20 };
