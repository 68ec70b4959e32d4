// Imported before any client library: nothing may take a proxy, credentials or retry settings from the machine.
import { devNull } from "node:os";

for (const name of Object.keys(process.env)) {
  if (/_proxy$|^(AWS|GRPC|STRIPE)_/i.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
});
