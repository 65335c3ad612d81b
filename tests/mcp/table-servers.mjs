// Runs each row of table.mjs on a free loopback port, and prints one line of JSON that describes
// them. It writes the CA bundle to FOLDER/bundle.pem, and ends when its standard input closes.
//
//   node table-servers.mjs FOLDER
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

import { makeCertificates } from './certificates.mjs';
import { EVENTS, JSON_TYPE, rows, tool } from './table.mjs';

const toolsOf = (row) => [tool('now'), ...(row.tools ?? [])];

function replyTo({ id, method }, row) {
  const hello = {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'mock', version: '1' },
    instructions: row.instructions,
  };
  const [result, change] = {
    initialize: [hello, row.initialize],
    ping: [{}, row.ping],
    'tools/list': [{ tools: toolsOf(row) }, row.list],
    'tools/call': [{ content: [{ type: 'text', text: 'noon' }] }],
  }[method] ?? [{}];
  const reply = { jsonrpc: '2.0', id, result };
  return JSON.stringify(change?.(reply) ?? reply);
}

// The server is its own provider, and lets nobody in.
function serveOAuth({ url, headers, body }, response, { at = '/.well-known/oauth-authorization-server', metadata }) {
  const origin = `http://${headers.host}`;
  const json = (status, document) => response.writeHead(status, JSON_TYPE).end(JSON.stringify(document));
  if (url === '/register') return json(201, { ...body, client_id: 'client' });
  if (url !== at) return response.writeHead({ '/mcp': 401, '/authorize': 400 }[url] ?? 404).end();
  json(200, {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    jwks_uri: `${origin}/keys`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
    subject_types_supported: ['public'],
    id_token_signing_alg_values_supported: ['RS256'],
    ...metadata,
  });
}

const streams = [];

function serveSse({ method, url, body }, response, row) {
  if (method === 'GET') {
    return response.writeHead(200, EVENTS).write(`event: endpoint\ndata: ${row.endpoint ?? '/messages'}?${streams.push(response) - 1}\n\n`);
  }
  const stream = streams[url.split('?')[1]];
  response.writeHead(stream ? 202 : 404).end();
  if (body?.id !== undefined) stream?.write(`data: ${replyTo(body, row)}\n\n`);
}

async function serve(request, response, row) {
  request.body = JSON.parse((await text(request)) || 'null');
  if (row.handle?.(request, response)) return;
  if (row.oauth) return serveOAuth(request, response, row.oauth);
  if (row.type === 'sse') return serveSse(request, response, row);
  if (request.method !== 'POST') return response.writeHead(405).end();
  if (request.body.id === undefined) return response.writeHead(202).end();
  if (row.session) response.setHeader('mcp-session-id', 's1');
  const reply = replyTo(request.body, row);
  row.send ? row.send(response, reply) : response.writeHead(200, JSON_TYPE).end(reply);
}

const certificates = makeCertificates(process.argv[2]);
const started = Object.entries(rows).map(async ([name, row]) => {
  const listener = (request, response) => serve(request, response, row).catch(() => response.destroy());
  const server = row.tls ? https.createServer({ ...row.tls, ...certificates.pair(row.tls.certificate) }, listener) : http.createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { verdict, words, type = 'streamable-http', path = '/mcp', headers = {}, initTimeoutMs = 30_000 } = row;
  const url = `${row.tls ? 'https://localhost' : 'http://127.0.0.1'}:${server.address().port}${path}`;
  return { name, verdict, words, type, url, headers, initTimeoutMs, oauth: Boolean(row.oauth), toolCount: toolsOf(row).length };
});
await sleep(Math.max(0, certificates.expiry - Date.now()));
console.log(JSON.stringify(await Promise.all(started)));
process.stdin.on('end', () => process.exit()).resume();
