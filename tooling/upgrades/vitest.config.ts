import { defineConfig } from "vitest/config";

// Writing a home takes the testkit's mocks, which live only inside a test.
export default defineConfig({
  test: {
    include: ["test/write-home.ts"],
    testTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
