import { startProxy } from "./proxies/process.mjs";

/**
 * Opens a set-up's provider, and its proxy if it has one, for as long as `use` takes. `use` is given the provider and
 * `newCaller()`, which makes a client of the real library and gives a function that says whether a call succeeded.
 */
export async function withRig(host, { caller, proxy, provider: spec }, use) {
  const provider = await host.open({ protocol: caller.driver.protocol, ...spec });
  const front = proxy && (await startProxy(proxy.driver, provider.ports, proxy.options));
  const clients = [];
  function newCaller() {
    const client = caller.driver.connect(front?.port ?? provider.ports[0], caller.options ?? {});
    clients.push(client);
    return () =>
      client.call().then(
        () => true,
        () => false,
      );
  }
  try {
    return await use(provider, newCaller);
  } finally {
    for (const client of clients) client.close?.();
    front?.stop();
  }
}
