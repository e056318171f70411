import { isBuiltin } from "node:module";
import type { LoadResult, Plugin, ResolveIdResult } from "rolldown";

const IMPORTED = "\0imported-builtin:";
const REQUIRED = "\0required-builtin:";

/** Slow to load, and required by the server's libraries for work that a plain listener never does. */
const SELDOM_USED = /^(node:)?(http2|https|tls)$/;

/** Has a bundle load of Node's own modules only what it comes to use. */
export function leanBuiltins(): Plugin {
  return {
    name: "lean-builtins",
    resolveId(source, importer, { kind }): ResolveIdResult {
      const isImported = kind === "import-statement" && isBuiltin(source);
      const isDeferred = kind === "require-call" && SELDOM_USED.test(source);
      // A copy for each importer, as a shared one would become one more file to load.
      const id = `${isImported ? IMPORTED : REQUIRED}${source} ${importer}`;
      return isImported || isDeferred ? { id, moduleSideEffects: false } : null;
    },
    load(id): LoadResult {
      const prefix = [IMPORTED, REQUIRED].find((each) => id.startsWith(each));
      if (!prefix) {
        return null;
      }
      const name = id.slice(prefix.length, id.indexOf(" "));
      const builtin = `process.getBuiltinModule(${JSON.stringify(name)})`;
      const keys = Object.keys(process.getBuiltinModule(name) ?? {});
      const write = prefix === IMPORTED ? droppableExports : deferredExports;
      return { code: write(builtin, keys), moduleType: "js" };
    },
  };
}

/** For a real `import`, Node reads every export, and so loads all that stands behind them. */
function droppableExports(builtin: string, keys: readonly string[]): string {
  const named = keys.flatMap((key) => [
    `const _${key} = /* @__PURE__ */ (() => ${builtin}.${key})();`,
    `export { _${key} as ${key} };`,
  ]);
  return [`export default /* @__PURE__ */ ${builtin};`, ...named].join("\n");
}

function deferredExports(builtin: string, keys: readonly string[]): string {
  const getters = keys.map((key) => `get ${key}() { return ${builtin}.${key}; }`);
  return `module.exports = { ${getters.join(", ")} };`;
}
