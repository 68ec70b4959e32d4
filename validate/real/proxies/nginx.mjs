import { proxyVersion } from "./process.mjs";

const TEMP_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

export const nginx = {
  name: "nginx",
  version: () => proxyVersion("nginx"),
  commandLine: (file, directory) => ["-e", "stderr", "-p", directory, "-c", file],
  /** `lines` go in the location, and `server` after each upstream server. */
  configuration: ({ port, upstreams, directory }, { lines = [], server = "" } = {}) => `
daemon off;
master_process off;
pid "${directory}/nginx.pid";
error_log stderr crit;
events { worker_connections 1000; }
http {
  access_log off;
  ${TEMP_PATHS.map((name) => `${name}_temp_path "${directory}/${name}";`).join("\n  ")}
  upstream provider {
    ${upstreams.map((upstream) => `server 127.0.0.1:${upstream} ${server};`).join("\n    ")}
  }
  server {
    listen 127.0.0.1:${port};
    location / {
      proxy_pass http://provider;
      ${lines.map((line) => `${line};`).join("\n      ")}
    }
  }
}
`,
};
