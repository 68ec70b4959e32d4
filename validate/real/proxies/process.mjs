import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { releasedAtExit } from "../cleanup.mjs";

const START_LIMIT_MS = 30_000;

// Debian puts both proxies in /usr/sbin, which is not on an ordinary user's PATH.
const env = { ...process.env, PATH: `${process.env.PATH}${delimiter}/usr/sbin` };

export function proxyVersion(program) {
  const { error, stdout, stderr } = spawnSync(program, ["-v"], { env, encoding: "utf8" });
  if (error) throw new Error(`cannot run ${program} (${error.code}). On Debian: apt-get install haproxy nginx`);
  return `${stdout}${stderr}`.match(/\d+\.\d+\.\d+/)[0];
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function accepts(port) {
  const socket = connect(port, "127.0.0.1");
  const connected = await once(socket, "connect").then(
    () => true,
    () => false,
  );
  socket.destroy();
  return connected;
}

/** Runs a private copy of a proxy, as one foreground process with a temporary directory, in front of `upstreams`. */
export async function startProxy(proxy, upstreams, options) {
  const port = await freePort();
  const directory = mkdtempSync(join(tmpdir(), "retrystorm-validate-"));
  const file = join(directory, "proxy.conf");
  writeFileSync(file, proxy.configuration({ port, upstreams, directory }, options));
  const child = spawn(proxy.name, proxy.commandLine(file, directory), { env, stdio: ["ignore", "ignore", "pipe"] });
  const stop = releasedAtExit(() => {
    child.kill("SIGKILL");
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  });
  let complaints = "";
  child.stderr.on("data", (text) => {
    complaints += text;
  });
  for (let waitedMs = 0; waitedMs < START_LIMIT_MS; waitedMs += 50) {
    await sleep(50);
    if (child.exitCode !== null) break;
    if (await accepts(port)) return { port, stop };
  }
  stop();
  throw new Error(`${proxy.name} did not start:\n${complaints}`);
}
