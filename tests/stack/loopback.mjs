// Adapts the shipped manifests, one JSON object a line on stdin, to a cluster that runs no pods.
//
//   node loopback.mjs [WEBHOOK_PORT CA_FILE]
//
// Workloads are left out, and the webhook's Service leads to loopback. If no port is given, the
// Service and the webhook configurations are left out too. Nothing else changes.
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const [port, caFile] = process.argv.slice(2);
const workloads = ['Deployment', 'PodDisruptionBudget'];

const items = (await text(process.stdin))
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter(({ kind, webhooks }) => !workloads.includes(kind) && (port || !(webhooks || kind === 'Service')));

for (const service of items.filter(({ kind }) => kind === 'Service')) {
  service.spec = { type: 'ExternalName', externalName: '127.0.0.1' };
}
for (const { clientConfig } of items.flatMap((item) => item.webhooks ?? [])) {
  clientConfig.service.port = Number(port);
  clientConfig.caBundle = readFileSync(caFile).toString('base64');
}
console.log(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
