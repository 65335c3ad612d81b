// Runs a mock server on a free loopback port, and prints that port. The path /N answers
// `tools/list` with the Nth result of the argument. It ends when its standard input closes.
//
//   node listings.mjs '[{"tools": []}]'
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const listings = JSON.parse(process.argv[2]);
const hello = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'mock', version: '1' } };

const server = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method } = await json(request);
  if (id === undefined) return response.writeHead(202).end();
  const result = method === 'initialize' ? hello : listings[request.url.slice(1)];
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.on('end', () => process.exit()).resume();
