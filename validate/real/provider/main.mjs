// The providers' process. It is apart from the callers', so that their work does not hold up its timers.
import "../environment.mjs";
import { nowMs } from "../clock.mjs";
import { listenGrpc } from "./grpc.mjs";
import { listenHttp } from "./http.mjs";
import { createInstance } from "./instance.mjs";

const LISTENERS = { http: listenHttp, grpc: listenGrpc };
const providers = [];

const commands = {
  async open(spec) {
    const provider = { faults: [], log: { arrivals: [], serviceTimesMs: [] } };
    const id = providers.push(provider) - 1;
    const faultNow = (kind) => {
      const atMs = nowMs();
      return provider.faults.find((fault) => fault.kind === kind && fault.fromMs <= atMs && atMs < fault.untilMs);
    };
    const listen = (_, index) => LISTENERS[spec.protocol](createInstance(spec, index, faultNow, provider.log));
    return { id, ports: await Promise.all(Array.from({ length: spec.instances }, listen)) };
  },
  setFaults(id, faults) {
    providers[id].faults = faults;
  },
  takeLog(id) {
    const { arrivals, serviceTimesMs } = providers[id].log;
    return { arrivals: arrivals.splice(0), serviceTimesMs: serviceTimesMs.splice(0) };
  },
};

process.on("message", async ({ ticket, command, args }) => {
  process.send({ ticket, result: await commands[command](...args) });
});
process.on("disconnect", () => process.exit());
