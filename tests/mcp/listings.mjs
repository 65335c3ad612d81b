// Runs a mock server on a free loopback port, and prints that port. It ends when its standard
// input closes.
//
//   node listings.mjs FILE
//
// FILE has the result of `tools/list` for each path, such as {"mcp": {"tools": []}}, and is read
// anew for each request.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const listings = () => JSON.parse(readFileSync(process.argv[2]));
const hello = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'mock', version: '1' } };

const server = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method } = await json(request);
  if (id === undefined) return response.writeHead(202).end();
  const result = { initialize: hello, ping: {} }[method] ?? listings()[request.url.slice(1)];
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.on('end', () => process.exit()).resume();
