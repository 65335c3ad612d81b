// What a LibreChat under test talks to: a model, an OAuth provider and MCP servers, all on port 8080
// of every address. Run it only in the private network of run.sh.
//
//   node mocks.mjs TOOLS_FOLDER [stdio]
//
//   /mcp, /sse, /ws       an MCP server of the official SDK, whose tools answer with what they were sent
//   /oauth/mcp            the same, for the holder of a token from /authorize and /token
//   /v1/chat/completions  a model that does as it is told: the prompt is {id, call, arguments}
//   /turns/ID             the tools that the model was offered in that turn, and its call's result
//   /requests             the host and the key of each request to an MCP server
import { createHash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';

const [tools, mode] = process.argv.slice(2);
const load = (file) => createRequire(`${tools}/mcp-sdk/node_modules/`)(`@modelcontextprotocol/sdk/server/${file}.js`);
const { McpServer } = load('mcp');
const { SSEServerTransport } = load('sse');
const { StdioServerTransport } = load('stdio');
const { StreamableHTTPServerTransport } = load('streamableHttp');
const { WebSocketServer } = createRequire(`${tools}/mcp-everything/node_modules/`)('ws');

const [requests, turns, streams, challenges] = [[], new Map(), new Map(), new Map()];
const CLIENT = `Basic ${btoa('the-client:the-client-secret')}`;
const TOKEN = 'the-access-token';

function serve(transport, caller) {
  const server = new McpServer({ name: 'mock', version: '1' });
  for (const tool of ['whoami', 'erase']) {
    server.registerTool(tool, { description: `The tool ${tool}.` }, () => ({
      content: [{ type: 'text', text: `${tool} at ${caller.host} with ${caller.key ?? 'no key'}` }],
    }));
  }
  return server.connect(transport);
}

function record({ headers }) {
  const caller = { host: headers.host.replace(/:\d+$/, ''), key: headers['x-key'] ?? headers.authorization };
  requests.push(caller);
  return caller;
}

const json = (response, body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
const plain = (content) => (Array.isArray(content) ? content.map((part) => part.text).join('') : content);

async function complete(request, response) {
  const { messages, tools = [] } = JSON.parse(await text(request));
  const order = JSON.parse(plain(messages.findLast(({ role }) => role === 'user').content));
  const result = messages.find(({ role }) => role === 'tool');
  turns.set(order.id, { offered: tools.map((tool) => tool.function), result: plain(result?.content), bytes: JSON.stringify([messages, tools]).length });
  // It also calls a tool that it was not offered, as a model that a user has talked into it would.
  const call = { index: 0, id: 'call_1', type: 'function', function: { name: order.call, arguments: JSON.stringify(order.arguments) } };
  const [delta, reason] = order.call && !result ? [{ tool_calls: [call] }, 'tool_calls'] : [{ content: 'Done.' }, 'stop'];
  const id = randomUUID();
  const chunk = (choice) => `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] })}\n\n`;
  response.setHeader('content-type', 'text/event-stream');
  response.end(`${chunk({ delta: { role: 'assistant', ...delta } })}${chunk({ delta: {}, finish_reason: reason })}data: [DONE]\n\n`);
}

function authorize(query, response) {
  const [code, back] = [randomUUID(), new URL(query.get('redirect_uri'))];
  challenges.set(code, query.get('code_challenge'));
  back.search = new URLSearchParams({ code, state: query.get('state') });
  response.writeHead(302, { location: back.href }).end();
}

async function issueToken(request, response) {
  const form = new URLSearchParams(await text(request));
  const challenge = createHash('sha256').update(form.get('code_verifier') ?? '').digest('base64url');
  if (request.headers.authorization !== CLIENT || challenges.get(form.get('code')) !== challenge) {
    return response.writeHead(400).end();
  }
  json(response, { access_token: TOKEN, token_type: 'Bearer', expires_in: 3600 });
}

async function route(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://mocks');
  if (pathname === '/v1/chat/completions') return complete(request, response);
  if (pathname.startsWith('/turns/')) return json(response, turns.get(pathname.slice('/turns/'.length)) ?? {});
  if (pathname === '/requests') return json(response, requests);
  if (pathname === '/authorize') return authorize(searchParams, response);
  if (pathname === '/token') return issueToken(request, response);

  const caller = record(request);
  if (pathname === '/sse') {
    const transport = new SSEServerTransport('/messages', response);
    streams.set(transport.sessionId, transport);
    return serve(transport, caller);
  }
  const stream = streams.get(searchParams.get('sessionId'));
  if (stream) return stream.handlePostMessage(request, response);
  if (!pathname.endsWith('/mcp')) return response.writeHead(404).end();
  if (pathname === '/oauth/mcp' && caller.key !== `Bearer ${TOKEN}`) {
    return response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
  }
  if (request.method !== 'POST') return response.writeHead(405).end();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await serve(transport, caller);
  await transport.handleRequest(request, response);
}

if (mode === 'stdio') {
  await serve(new StdioServerTransport(), { host: 'stdio', key: process.env.KEY });
} else {
  const server = createServer((request, response) => route(request, response).catch((error) => response.destroy(error)));
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    const channel = {
      start: async () => {},
      send: async (message) => socket.send(JSON.stringify(message)),
      close: async () => socket.close(),
    };
    socket.on('message', (data) => channel.onmessage(JSON.parse(data))).on('error', () => {});
    serve(channel, record(request));
  });
  server.listen(8080, '0.0.0.0');
}
