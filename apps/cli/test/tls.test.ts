import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import { listen, needsProgram, scratchDir, startPkwn, startVendor } from "@pkwn/testkit";
import { expect, test } from "vitest";

/** Puts TLS, with a certificate that signs itself, in front of a mock vendor. */
async function behindTls(context, vendor) {
  const folder = scratchDir();
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const options =
    "req -x509 -newkey ed25519 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1";
  execFileSync(
    needsProgram(context, "openssl"),
    [...options.split(" "), "-keyout", key, "-out", cert],
    { stdio: "ignore" },
  );

  const { port } = new URL(vendor.baseUrl);
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (client) => {
    const upstream = connect(Number(port), "127.0.0.1").on("error", () => client.destroy());
    client
      .on("error", () => upstream.destroy())
      .pipe(upstream)
      .pipe(client);
  });
  const { url } = await listen(server);
  const backends = { claude: { baseUrl: url.replace("http:", "https:") } };
  return { cert, config: { backends, maxTurnRetries: 0 } };
}

test("a vendor is reached over TLS", async (context) => {
  const vendor = await startVendor("claude", { replies: ["In private."] });
  const { cert, config } = await behindTls(context, vendor);
  const pkwn = await startPkwn({ vendors: [vendor], config, env: { NODE_EXTRA_CA_CERTS: cert } });

  const { stdout } = await pkwn.run(["run", "--format", "text", "Go."]);

  expect(stdout).toBe("In private.\n");
});

test("a vendor whose certificate is not trusted is sent nothing", async (context) => {
  const vendor = await startVendor("claude");
  const { config } = await behindTls(context, vendor);
  const pkwn = await startPkwn({ vendors: [vendor], config });

  const { stderr } = await pkwn.run(["run", "--format", "text", "Go."]);

  expect(stderr).toContain("self-signed certificate");
  expect(vendor.requests).toEqual([]);
});
