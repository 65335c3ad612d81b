// Uses servers with the official TypeScript client, called as LibreChat calls it. For each server it
// prints a line of JSON: {tools: [{name, digest}], names, contextBytes}, {signIn: URL} or {error}.
//
//   node --experimental-websocket client.mjs TOOLS_FOLDER '[{"type": "sse", "url": "…"}]'
//
// With "oauth": true it starts a sign-in, as far as the URL that a user would be sent to. If a server
// has the tool `now`, it calls that, and adds the `result`.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

const [tools, servers] = process.argv.slice(2);
const sdk = (file) => createRequire(`${tools}/mcp-sdk/`)(`@modelcontextprotocol/sdk/client/${file}.js`);
const { stripServerNamePrefixes } = createRequire(`${tools}/librechat/`)('librechat-data-provider');
const transports = {
  'streamable-http': sdk('streamableHttp').StreamableHTTPClientTransport,
  sse: sdk('sse').SSEClientTransport,
  websocket: sdk('websocket').WebSocketClientTransport,
};
const AT_ONCE = 8;

const sortKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
const digest = (tool) => `sha256:${createHash('sha256').update(JSON.stringify(tool, sortKeys)).digest('hex')}`;

async function listTools(client) {
  const found = [];
  let cursor;
  do {
    const page = await client.listTools(cursor === undefined ? undefined : { cursor });
    found.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor != null);
  return found.sort((a, b) => (a.name < b.name ? -1 : 1));
}

// Where the client's discovery fails under a server's path, LibreChat asks again at its origin.
async function signIn(url) {
  const { discoverAuthorizationServerMetadata, discoverOAuthProtectedResourceMetadata, registerClient, startAuthorization } = sdk('auth');
  const resource = await discoverOAuthProtectedResourceMetadata(url).catch(() => undefined);
  const issuer = new URL(resource?.authorization_servers?.[0] ?? url);
  const metadata = (await discoverAuthorizationServerMetadata(issuer).catch(() => undefined)) ?? (await discoverAuthorizationServerMetadata(issuer.origin));
  const redirectUrl = 'https://chat.example.com/callback';
  const clientInformation = await registerClient(issuer, { metadata, clientMetadata: { redirect_uris: [redirectUrl] } });
  return { signIn: (await startAuthorization(issuer, { metadata, clientInformation, redirectUrl })).authorizationUrl.href };
}

async function use({ name = 'server', type, url, headers, initTimeoutMs: timeout }) {
  const client = new (sdk('index').Client)({ name: 'tests', version: '1' }, { capabilities: {} });
  const requests = [];
  const watched = (...request) => requests[requests.push(fetch(...request)) - 1];
  const transport = new transports[type](new URL(url), { requestInit: { headers }, fetch: watched });
  // LibreChat drops the connection on any error of the transport, unless there is just no GET stream.
  let broken;
  transport.onerror = (error) => {
    if (transport.sessionId || ![400, 404, 406].includes(error.code)) broken ??= error;
  };
  try {
    await client.connect(transport, { timeout });
    await client.ping({ timeout }).catch((error) => {
      if (!/-3260[12]|invalid method ping|Unsupported method: ping|method not found/.test(error.message)) throw error;
    });
    const found = await listTools(client);
    const called = found.some((tool) => tool.name === 'now') ? await client.callTool({ name: 'now' }) : undefined;
    // Nothing waits for the GET, so its refusal may still be on its way. It may also get no answer.
    await Promise.race([Promise.allSettled(requests), sleep(5000)]);
    await sleep(100);
    if (broken) throw broken;
    const sent = stripServerNamePrefixes(found.map((tool) => tool.name), name);
    return {
      tools: found.map((tool) => ({ name: tool.name, digest: digest(tool) })),
      names: [...sent.values()].map((tool) => `${tool}_mcp_${name}`),
      contextBytes: JSON.stringify([found, client.getInstructions()]).length,
      result: called?.content[0].text,
    };
  } finally {
    await client.close().catch(() => {});
  }
}

const queue = JSON.parse(servers).entries();
const lines = [];
async function work() {
  for (const [index, server] of queue) {
    const outcome = server.oauth ? signIn(server.url) : use(server);
    lines[index] = JSON.stringify(await outcome.catch((error) => ({ error: `${error.code} ${error.message}`.slice(0, 200) })));
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, work));
process.stdout.write(`${lines.join('\n')}\n`, () => process.exit());
