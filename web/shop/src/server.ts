import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { answerApi, type Call } from "./api";
import { servePage } from "./pages";
import { Refusal, type ShopState, Store } from "./store";

export interface ShopOptions {
  /** Without it, a free one. */
  port?: number;
  /** How long the cart's banner takes to arrive. */
  bannerDelayMs?: number;
}

export interface Shop {
  url: string;
  /** Also at `GET /api/state`. */
  state(): ShopState;
  stop(): Promise<void>;
}

export async function startShop({ port = 0, bannerDelayMs = 1500 }: ShopOptions = {}): Promise<Shop> {
  const store = new Store();
  const server = createServer((request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    void answer({ store, request, response, path, bannerDelayMs });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    state: () => store.state(),
    async stop() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(call: Call): Promise<void> {
  const send = (status: number, body: object): void =>
    void call.response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  try {
    if (call.path.startsWith("/api/")) send(200, await answerApi(call));
    else await servePage(call);
  } catch (error) {
    if (error instanceof Refusal) send(error.status, { refusal: error.message });
    else send(500, { error: error instanceof Error ? error.message : String(error) });
  }
}
