import { proxyVersion } from "./process.mjs";

export const haproxy = {
  name: "haproxy",
  version: () => proxyVersion("haproxy"),
  commandLine: (file) => ["-db", "-f", file],
  /** `lines` go in the backend. HAProxy has no default timeouts, and warns without them. */
  configuration: ({ port, upstreams }, { lines = [] } = {}) => `
global
  nbthread 1
  maxconn 400
defaults
  mode http
  timeout connect 60s
  timeout client 60s
  timeout server 60s
frontend callers
  bind 127.0.0.1:${port}
  default_backend provider
backend provider
  balance roundrobin
  ${lines.join("\n  ")}
  ${upstreams.map((upstream, index) => `server s${index} 127.0.0.1:${upstream}`).join("\n  ")}
`,
};
