import { once } from "node:events";
import { createServer } from "node:http";

/** Serves an instance over HTTP/1.1 on loopback, and gives the port. */
export async function listenHttp(receive) {
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    request.resume();
    receive(({ status, retryAfterMs }) => {
      if (status === "connection") {
        request.socket.resetAndDestroy();
        return;
      }
      response.statusCode = status;
      response.setHeader("content-type", "application/json");
      if (retryAfterMs !== undefined) response.setHeader("retry-after", retryAfterMs / 1000);
      // Stripe's client takes a body without `error` for a success, whatever the status.
      response.end(JSON.stringify(status === 200 ? {} : { error: { message: "injected" } }));
    });
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  return server.address().port;
}
