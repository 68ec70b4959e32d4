import client from "ky";
import { defineDriver, urlOf } from "./driver.mjs";

export const ky = defineDriver({
  name: "ky",
  connect: (port, options) => ({ call: () => client(urlOf(port), options).text() }),
});
