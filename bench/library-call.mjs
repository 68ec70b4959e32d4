// Times one library call, [name, scenario file, options], in a process of its own so that nothing has warmed it.
const retrystorm = await import("../dist/index.js");

const [name, file, { plugin, ...options }] = JSON.parse(process.argv[2]);
const plugins = plugin ? await retrystorm.loadPlugins([plugin]) : [];
const started = performance.now();
const result = await retrystorm[name](retrystorm.loadScenario(file, { plugins }), options);
console.log(JSON.stringify({ ms: performance.now() - started, attempts: result.metrics?.attempts }));
