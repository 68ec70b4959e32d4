import axios from "axios";
import addRetries from "axios-retry";
import { defineDriver, urlOf } from "./driver.mjs";

export const axiosRetry = defineDriver({
  name: "axios-retry",
  connect(port, options) {
    const client = axios.create({ proxy: false, ...options });
    addRetries(client);
    return { call: () => client.get(urlOf(port)) };
  },
});
