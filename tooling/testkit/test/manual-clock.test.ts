import { expect, test } from "vitest";
import { ManualClock } from "../src/index.ts";

test("wakes each sleeper at its own time, also one that a woken sleeper adds", async () => {
  const clock = new ManualClock(0);
  const wokenAt = [];
  const sleep = (delayMs) => clock.sleep(delayMs).then(() => wokenAt.push(clock.now()));
  void sleep(30);
  void sleep(10).then(() => sleep(5));
  void sleep(100);
  await clock.advance(40);
  expect(wokenAt).toEqual([10, 15, 30]);
  expect(clock.pendingMs).toEqual([60]);
});

test("forgets a sleeper that aborts", async () => {
  const clock = new ManualClock();
  const stop = new AbortController();
  const sleeping = clock.sleep(10, stop.signal);
  stop.abort(new Error("stopped"));
  await expect(sleeping).rejects.toThrow("stopped");
  expect(clock.pendingMs).toEqual([]);
});
