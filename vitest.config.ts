import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const REAL_PROGRAM_TESTS = "*/*/test/**/*.real.test.ts";
const SOAK_TESTS = "*/*/test/**/*.soak.test.ts";
const PACK_TESTS = "*/*/test/**/*.pack.test.ts";

// The limits only catch hangs: no test asserts on speed.
const patience = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  test: {
    globalSetup: "tooling/testkit/src/temp-root.ts",
    // Many tests wait on a child process or on one of its timers, which would leave a core idle.
    maxWorkers: availableParallelism() + 2,
    projects: [
      {
        test: {
          ...patience,
          name: "default",
          include: ["*/*/test/**/*.test.{ts,tsx}"],
          exclude: [REAL_PROGRAM_TESTS, SOAK_TESTS, PACK_TESTS, "**/node_modules/**"],
          // Loading the sources afresh for each file costs more than most files' tests.
          isolate: false,
          restoreMocks: true,
          // Starting a program takes longer the more memory the worker holds, and tests start thousands.
          execArgv: ["--max-semi-space-size=4", "--max-old-space-size=1000"],
        },
      },
      { test: { ...patience, name: "soak", include: [SOAK_TESTS], restoreMocks: true } },
      {
        test: {
          ...patience,
          name: "real",
          include: [REAL_PROGRAM_TESTS],
          testTimeout: 300_000,
          // Some check that no process at all is left, so no other file may be starting any.
          fileParallelism: false,
        },
      },
      {
        test: {
          ...patience,
          name: "pack",
          include: [PACK_TESTS],
          globalSetup: "tooling/pack/test/pack-all.ts",
          testTimeout: 900_000,
        },
      },
    ],
  },
});
