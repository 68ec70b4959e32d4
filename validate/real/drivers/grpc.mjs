import library from "@grpc/grpc-js";
import { GRPC_PATH, GRPC_SERVICE, unchanged } from "../provider/grpc.mjs";
import { defineDriver } from "./driver.mjs";

export const grpc = defineDriver({
  name: "@grpc/grpc-js",
  protocol: "grpc",
  connect(port, { retryThrottling, ...method }) {
    const serviceConfig = { methodConfig: [{ name: [{ service: GRPC_SERVICE }], ...method }], retryThrottling };
    const client = new library.Client(`ipv4:127.0.0.1:${port}`, library.credentials.createInsecure(), {
      "grpc.service_config": JSON.stringify(serviceConfig),
      "grpc.enable_http_proxy": 0,
      "grpc.enable_channelz": 0,
    });
    return {
      call: () =>
        new Promise((resolve, reject) => {
          const ended = (error) => (error ? reject(error) : resolve());
          client.makeUnaryRequest(GRPC_PATH, unchanged, unchanged, Buffer.alloc(0), ended);
        }),
      close: () => client.close(),
    };
  },
});
