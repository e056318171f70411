import { createServer } from "node:net";
import { inspect } from "node:util";
import { listen } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { logout, startLogin } from "../src/index.ts";
import { approve, PROFILE, startProvider } from "./provider.ts";

test("the browser's callback finishes the login, and the port is closed again", async () => {
  const { options, store, accepts, seen } = await startProvider();
  const login = await startLogin(PROFILE, options);
  const callback = await approve(login.url);

  const page = await fetch(callback);

  expect(await page.text()).toContain("You are logged in");
  expect(await login.done).toEqual({ account: "ada@example.com" });
  expect(await accepts(store.read().accessToken)).toBe(true);
  expect([...seen.userAgents]).toEqual(["pkwn/test"]);
  await expect(fetch(callback)).rejects.toThrow("fetch failed");
});

test.each([
  ["the address", (url) => url.href],
  ["a quoted, wrapped address", (url) => ` "${url.href.replace("state", "sta\r\nte")}"\n`],
  ["the address without its scheme", (url) => url.href.slice("http://".length)],
  ["the query", (url) => url.search.slice(1)],
  ["code#state", (url) => `${url.searchParams.get("code")}#${url.searchParams.get("state")}`],
])("pasting %s finishes the login", async (_name, write) => {
  const { options } = await startProvider();
  const login = await startLogin(PROFILE, options);

  login.paste(write(new URL(await approve(login.url))));

  expect(await login.done).toEqual({ account: "ada@example.com" });
});

test("a wrong paste or another login's callback is refused, and the login waits on", async () => {
  const { options } = await startProvider();
  const login = await startLogin(PROFILE, options);
  const callback = await approve(login.url);
  const foreign = callback.replace("state=", "state=other");

  for (const text of ["", "hello", login.url, foreign]) {
    expect(() => login.paste(text)).toThrow("Paste the whole address");
  }
  expect((await fetch(foreign)).status).toBe(400);

  login.paste(callback);
  expect(await login.done).toEqual({ account: "ada@example.com" });
});

test("an ID token with another nonce is refused, and the error holds no token", async () => {
  const { options, store } = await startProvider();
  const login = await startLogin(PROFILE, options);

  login.paste(await approve(login.url.replace("nonce=", "nonce=other")));

  const error = await login.done.catch((error) => error);
  expect(error.message).toContain("nonce");
  expect(inspect(error, { depth: null })).not.toMatch(/eyJ|cause/);
  expect(store.read()).toBeUndefined();
});

test("a denied or cancelled login leaves the stored one alone", async () => {
  const { options, store, logIn } = await startProvider();
  const grant = await logIn();

  const denied = await startLogin(PROFILE, options);
  denied.paste(`?error=access_denied&state=${new URL(denied.url).searchParams.get("state")}`);
  await expect(denied.done).rejects.toMatchObject({ code: "login_denied" });

  const cancelled = await startLogin(PROFILE, options);
  cancelled.cancel();
  await expect(cancelled.done).rejects.toMatchObject({ code: "login_cancelled" });

  expect(store.read()).toEqual(grant);
});

test("a login without the scope that matters is not stored", async () => {
  const { logIn, store } = await startProvider();

  await expect(logIn({ ...PROFILE, requiredScope: "plan" })).rejects.toThrow(
    "plan was not granted",
  );

  expect(store.read()).toBeUndefined();
});

test("pasting works when another program holds the fixed port", async () => {
  const { options } = await startProvider();
  const { port } = await listen(createServer());
  const redirect = { ...PROFILE.redirect, port };

  const login = await startLogin({ ...PROFILE, redirect }, options);
  login.paste(await approve(login.url));

  expect(login.listening).toBe(false);
  expect(await login.done).toEqual({ account: "ada@example.com" });
});

test("plain http is refused off loopback, before any request", async () => {
  const { options } = await startProvider();
  const issuer = "http://vendor.invalid";

  await expect(
    startLogin(PROFILE, { ...options, issuer, fetch: expect.unreachable }),
  ).rejects.toThrow("must be an https URL");
});

test("logging out revokes the login and forgets it", async () => {
  const { options, store, logIn, tokens } = await startProvider();
  const grant = await logIn();

  expect(await logout(PROFILE, options)).toEqual({ revoked: true });

  expect(store.read()).toBeUndefined();
  store.write(grant);
  await expect(tokens().replace(grant)).rejects.toThrow("invalid_grant");
});

test("logging out without a network still forgets the login, and says so", async () => {
  const { options, store, logIn } = await startProvider();
  await logIn();
  const fetch = () => Promise.reject(new TypeError("no route"));

  expect(await logout(PROFILE, { ...options, fetch })).toEqual({
    revoked: false,
    failure: "no route",
  });

  expect(store.read()).toBeUndefined();
});
