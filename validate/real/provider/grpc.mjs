import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";

export const GRPC_SERVICE = "validate.Provider";
export const GRPC_PATH = `/${GRPC_SERVICE}/Work`;
export const unchanged = (bytes) => bytes;

/** Scenarios speak in HTTP statuses. These are the pairs of google.rpc.Code. */
const CODES = {
  400: grpc.status.INVALID_ARGUMENT,
  409: grpc.status.ABORTED,
  429: grpc.status.RESOURCE_EXHAUSTED,
  500: grpc.status.INTERNAL,
  501: grpc.status.UNIMPLEMENTED,
  503: grpc.status.UNAVAILABLE,
  504: grpc.status.DEADLINE_EXCEEDED,
};

/** Serves an instance as one unary gRPC method on loopback, and gives the port. */
export function listenGrpc(receive) {
  const server = new grpc.Server({ "grpc.enable_channelz": 0 });
  const handle = (_call, done) =>
    receive(({ status, retryAfterMs }) => {
      const metadata = new grpc.Metadata();
      if (retryAfterMs !== undefined) metadata.set("grpc-retry-pushback-ms", String(retryAfterMs));
      if (status === 200) done(null, Buffer.alloc(0));
      else done({ code: CODES[status], details: "injected", metadata });
    });
  server.register(GRPC_PATH, handle, unchanged, unchanged, "unary");
  return promisify(server.bindAsync).call(server, "127.0.0.1:0", grpc.ServerCredentials.createInsecure());
}
