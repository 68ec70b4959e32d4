import { Agent, RetryAgent, request } from "undici";
import { defineDriver, urlOf } from "./driver.mjs";

export const undici = defineDriver({
  name: "undici",
  connect(port, options) {
    const dispatcher = new RetryAgent(new Agent(options));
    return {
      async call() {
        const { statusCode, body } = await request(urlOf(port), { dispatcher });
        await body.dump();
        if (statusCode !== 200) throw new Error(`status ${statusCode}`);
      },
      close: () => dispatcher.destroy(),
    };
  },
});
