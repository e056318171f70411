import { once } from "node:events";
import { Server as HttpServer } from "node:http";
import type { AddressInfo, Server } from "node:net";

export interface Listening {
  port: number;
  url: string;
  /** Also hangs up on an HTTP server's clients. */
  close(): void;
}

/** Puts a server on a free port of loopback. */
export async function listenOnLoopback(server: Server): Promise<Listening> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    close(): void {
      server.close();
      if (server instanceof HttpServer) {
        server.closeAllConnections();
      }
    },
  };
}
