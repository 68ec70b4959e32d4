import { ListQueuesCommand, SQSClient } from "@aws-sdk/client-sqs";
import { defineDriver, urlOf } from "./driver.mjs";

export const awsSdk = defineDriver({
  name: "@aws-sdk/client-sqs",
  connect(port, options) {
    const client = new SQSClient({
      endpoint: urlOf(port),
      region: "us-east-1",
      credentials: { accessKeyId: "dummy", secretAccessKey: "dummy" },
      ...options,
    });
    return { call: () => client.send(new ListQueuesCommand({})), close: () => client.destroy() };
  },
});
