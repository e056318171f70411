import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, request as httpRequest } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { listen, scratchDir, startVendor } from "@pkwn/testkit";
import { describe, expect, it } from "vitest";
import { listSessionsOffline, searchOffline, startDaemon, verify } from "../src/index.ts";
import { homeFor, readToTurnEnd, startTestDaemon } from "./harness.ts";

describe("the daemon", () => {
  it("says where it listens, keeps its files private, and holds its home until it closes", async () => {
    const { home, env, url, close, api } = await startTestDaemon({ env: { PKWN_API_KEY: "" } });
    const { pid, version, ...health } = await api("/healthz");
    expect(health).toEqual({ status: "ok", name: "pkwn" });
    expect(JSON.parse(readFileSync(join(home, "daemon.json"), "utf8"))).toEqual({
      pid,
      url,
      version,
    });
    const made = readdirSync(home).filter((name) => name !== "config.json");
    expect(made).toContain("api-key");
    expect(made.filter((name) => statSync(join(home, name)).mode & 0o077)).toEqual([]);

    await expect(startDaemon({ env })).rejects.toMatchObject({ code: "home_locked" });
    expect(existsSync(join(home, "daemon.json"))).toBe(true);
    await close();
    expect(existsSync(join(home, "daemon.json"))).toBe(false);
    await (await startDaemon({ env })).close();
  });

  it("names a port that another program holds, and gives the home back", async () => {
    const { env } = homeFor();
    const PKWN_PORT = String((await listen(createServer())).port);
    await expect(startDaemon({ env: { ...env, PKWN_PORT } })).rejects.toMatchObject({
      code: "port_in_use",
    });
    await (await startDaemon({ env })).close();
  });

  it("will not bind off loopback without PKWN_API_KEY", async () => {
    const { env } = homeFor({ env: { PKWN_API_KEY: "", PKWN_BIND_HOST: "0.0.0.0" } });
    await expect(startDaemon({ env })).rejects.toThrow("Set PKWN_API_KEY");
  });

  it("tells clients of a turn that its closing interrupts, and resumes it after a restart", async () => {
    const vendor = await startVendor("claude", { replies: [{ stall: "headers" }, "Finished."] });
    const first = await startTestDaemon({ vendors: [vendor] });
    const { id } = await first.newSession();
    const stream = await first.request(`/v1/sessions/${id}/messages?stream=1`, {
      json: { text: "Go" },
    });
    await expect.poll(() => vendor.requests.length).toBe(1);
    await first.close();
    expect((await readToTurnEnd(stream)).at(-1).outcome).toBe("interrupted");
    expect((await listSessionsOffline(first.env)).data).toMatchObject([
      { id, status: "interrupted" },
    ]);
    expect(await searchOffline(first.env, { q: "Go" })).toMatchObject([{ sessionId: id }]);

    const second = await startTestDaemon({ place: first });
    expect((await second.api(`/v1/sessions/${id}/resume`, { json: {} })).text).toBe("Finished.");
  });

  it("describes its routes", async () => {
    const { paths } = await (await startTestDaemon()).api("/openapi.json");
    const { schema } = paths["/v1/sessions"].post.requestBody.content["application/json"];
    expect(schema.required).toEqual(["cwd"]);
    expect(Object.keys(paths)).toEqual(
      expect.arrayContaining(["/v1/sessions/{id}/attach", "/v1/responses"]),
    );
  });
});

describe("backends", () => {
  it("default to the first with a credential, and never to mock", async () => {
    const bare = await startTestDaemon();
    expect(await bare.refusal("/v1/sessions", { json: { cwd: bare.cwd } })).toMatchObject({
      status: 400,
      code: "no_backend",
    });

    const vendors = [await startVendor("gemini"), await startVendor("codex")];
    const { api, newSession } = await startTestDaemon({ vendors });
    expect((await newSession()).backend).toBe("codex");
    expect((await api("/v1/backends")).data.slice(0, 2)).toMatchObject([
      { id: "claude", state: "logged_out", problem: expect.stringContaining("ANTHROPIC_API_KEY") },
      { id: "codex", state: "ready", route: "api-key", isDefault: true },
    ]);
  });

  it("have no more requests in flight than maxConcurrency", async () => {
    const vendor = await startVendor("claude", { replies: [{ stall: "headers" }, "Second."] });
    const config = { backends: { claude: { maxConcurrency: 1 } } };
    const { api, newSession } = await startTestDaemon({ vendors: [vendor], config });
    const send = async (backend) => {
      const { id } = await newSession({ backend });
      const { turnId } = await api(`/v1/sessions/${id}/messages?wait=0`, { json: { text: "Hi" } });
      return { id, result: () => api(`/v1/sessions/${id}/turns/${turnId}`) };
    };
    const holder = await send("claude");
    await expect.poll(() => vendor.requests.length).toBe(1);
    const waiter = await send("claude");
    expect((await (await send("mock")).result()).outcome).toBe("done");
    expect(vendor.requests).toHaveLength(1);

    await api(`/v1/sessions/${holder.id}/stop`, { json: {} });
    expect((await waiter.result()).text).toBe("Second.");
    expect(vendor.requests[1].headers["user-agent"]).toMatch(/^pkwn\/\d/);
  });

  it("are reached through the environment's proxy, except on loopback", async () => {
    const vendor = await startVendor("claude", { respond: () => "Hello." });
    const target = { host: "127.0.0.1", port: new URL(vendor.baseUrl).port };
    let proxied = 0;
    const proxy = createServer((incoming, response) => {
      proxied += 1;
      const { method, headers, url } = incoming;
      const onward = { ...target, method, headers, path: new URL(url).pathname };
      incoming.pipe(
        httpRequest(onward, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    }).on("connect", (_, socket) => {
      proxied += 1;
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(target)).pipe(socket);
    });
    const HTTP_PROXY = `127.0.0.1:${(await listen(proxy)).port}`;
    const ask = async (env) => {
      const options = { ...homeFor({ vendors: [vendor], env }), backend: "claude", prompt: "Hi" };
      return (await verify({ ...options, cwd: scratchDir() })).text;
    };
    expect([await ask({ HTTP_PROXY }), proxied]).toEqual(["Hello.", 0]);
    expect([await ask({ HTTP_PROXY, NO_PROXY: "example.invalid" }), proxied]).toEqual([
      "Hello.",
      1,
    ]);
  });
});

describe("verify", () => {
  it("runs a real turn and stores nothing", async () => {
    const read = { toolCalls: [{ name: "read_file", input: { path: "a.txt" } }] };
    const vendor = await startVendor("gemini", {
      replies: [read, ({ toolResults }) => toolResults[0].output],
    });
    const { home, env } = homeFor({ vendors: [vendor] });
    const types = [];
    const cwd = scratchDir({ "a.txt": "plum" });
    const onEvent = ({ type }) => types.push(type);
    const result = await verify({ env, backend: "gemini", prompt: "Read", cwd, onEvent });
    expect(result.text).toContain("plum");
    expect(types).toContain("tool_result");
    expect(readdirSync(home)).toEqual(["config.json"]);
  });
});
