// Times the library on one scenario file, in a process of its own so that no earlier run has warmed it.
import { loadScenario, simulate } from "../dist/index.js";
import plugin from "./plugin.mjs";

const scenario = loadScenario(process.argv[2], { plugins: [plugin] });
const started = performance.now();
const { metrics } = await simulate(scenario, { jobs: 1 });
console.log(JSON.stringify({ ms: performance.now() - started, attempts: metrics.attempts }));
