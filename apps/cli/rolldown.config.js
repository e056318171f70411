import { cpSync } from "node:fs";
import { leanBuiltins } from "@pkwn/pack/builtins";
import { thirdPartyLicences } from "@pkwn/pack/licences";
import { defineConfig } from "rolldown";
import manifest from "./package.json" with { type: "json" };

/**
 * Each file costs Node about a millisecond to load. So these modules each make one chunk, with all
 * that they import and no earlier one has taken. Everything else is split as it is imported.
 */
const CHUNK_ROOTS = {
  program: "apps/cli/src/program.ts",
  protocol: "packages/protocol/src/",
  config: "apps/daemon/src/config/index.ts",
  store: "packages/store/src/",
  daemon: "apps/cli/src/serve.ts",
};
const groups = Object.entries(CHUNK_ROOTS).map(([name, root]) => ({
  name,
  // Only the daemon needs the table of routes.
  test: (id) => id.includes(root) && !id.includes("packages/protocol/src/routes/"),
}));

/** What fastify loads only for schemas that are not zod's, and for `inject`. */
const NEVER_LOADED = [
  "@fastify/ajv-compiler",
  "@fastify/fast-json-stringify-compiler",
  "light-my-request",
];

const command = defineConfig({
  input: {
    main: "src/main.ts",
    "markdown-worker": "../daemon/src/web/markdown-worker.ts",
  },
  platform: "node",
  plugins: [
    leanBuiltins(),
    thirdPartyLicences(),
    {
      name: "shipped-folders",
      writeBundle() {
        const skill = "skills/pkwn-delegation";
        cpSync(`../../.agents/${skill}`, `bundle/${skill}`, { recursive: true });
        cpSync("../../packages/relay/tasks", "bundle/tasks", { recursive: true });
        cpSync("../web/dist", "bundle/web", { recursive: true });
      },
    },
  ],
  // Packages that carry binaries are dependencies. Everything else is bundled.
  external: [...Object.keys(manifest.dependencies), ...NEVER_LOADED],
  transform: { define: { "process.env.NODE_ENV": '"production"' } },
  output: {
    dir: "bundle",
    format: "esm",
    cleanDir: true,
    // Node reads it faster, and holds it in half the memory.
    charset: "ascii",
    codeSplitting: { groups },
    comments: { jsdoc: false },
    // Less to read at each start. Names stay, for stack traces.
    minify: { compress: false, mangle: false },
  },
});

/**
 * Programs of their own, which their packages look for beside themselves. A turn waits for them, so
 * they share no chunk with the command: those would treble their start.
 */
const helpers = defineConfig({
  ...command,
  input: {
    "sandbox-runtime": "../../packages/tools/src/sandbox/sandbox-runtime.ts",
    "scan-worker": "../../packages/snapshots/src/scan-worker.ts",
  },
  plugins: [leanBuiltins()],
  output: { ...command.output, cleanDir: false, codeSplitting: true },
});

export default [command, helpers];
