import client from "got";
import { defineDriver, urlOf } from "./driver.mjs";

export const got = defineDriver({
  name: "got",
  connect: (port, options) => ({ call: () => client(urlOf(port), options) }),
});
