import Stripe from "stripe";
import { defineDriver } from "./driver.mjs";

export const stripe = defineDriver({
  name: "stripe",
  connect(port, options) {
    const client = new Stripe("dummy", { host: "127.0.0.1", port, protocol: "http", telemetry: false, ...options });
    return { call: () => client.customers.create() };
  },
});
