import { startPkwn, startVendor } from "@pkwn/testkit";
import { expect } from "vitest";

/** A running pkwn whose default backend answers with `replies`. */
export async function scripted(...replies) {
  const vendor = await startVendor("claude", { replies });
  const pkwn = await startPkwn({ vendors: [vendor], config: { defaultBackend: "claude" } });
  return { pkwn, vendor };
}

/** The stdout of a command that must succeed. */
export async function output(pkwn, ...args) {
  const { code, stdout, stderr } = await pkwn.run(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

export async function json(pkwn, ...args) {
  return JSON.parse(await output(pkwn, ...args));
}

export function jsonLines(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Starts a run, and resolves once its request has reached the vendor. */
export async function startRun({ pkwn, vendor }, ...args) {
  const before = vendor.requests.length;
  const run = pkwn.spawn(["run", ...args]);
  await expect.poll(() => vendor.requests.length).toBeGreaterThan(before);
  const { data } = await pkwn.api("/v1/sessions?status=running");
  return { ...run, id: data[0].id };
}

/** The command printed nothing but one line, which names the cause. */
export function expectRefusal({ code, stdout, stderr }, cause, exitCode = 2) {
  expect(stderr).toMatch(/^pkwn: .+\n$/);
  expect(stderr).toMatch(cause);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: "" });
}
