// Lists tools with the official TypeScript client, set up as LibreChat sets it up. For each server
// it prints a line of JSON: {tools: [{name, digest}]}, {signIn: URL} or {error}.
//
//   node --experimental-websocket client.mjs TOOLS_FOLDER '[{"type": "sse", "url": "…"}]'
//
// With "oauth": true it starts a sign-in, as far as the URL that a user would be sent to.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';

const [tools, servers] = process.argv.slice(2);
const sdk = (file) => createRequire(`${tools}/mcp-sdk/`)(`@modelcontextprotocol/sdk/client/${file}.js`);
const transports = {
  'streamable-http': sdk('streamableHttp').StreamableHTTPClientTransport,
  sse: sdk('sse').SSEClientTransport,
  websocket: sdk('websocket').WebSocketClientTransport,
};

const sortKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
const digest = (tool) => `sha256:${createHash('sha256').update(JSON.stringify(tool, sortKeys)).digest('hex')}`;

async function list({ type, url, oauth }) {
  let signIn, registered;
  const authProvider = oauth && {
    redirectUrl: 'https://chat.example.com/callback',
    clientMetadata: { redirect_uris: ['https://chat.example.com/callback'] },
    clientInformation: () => registered,
    saveClientInformation: (client) => (registered = client),
    tokens: () => undefined,
    saveCodeVerifier: () => {},
    redirectToAuthorization: (target) => (signIn = target.href),
  };
  const client = new (sdk('index').Client)({ name: 'tests', version: '1' }, { capabilities: {} });
  try {
    await client.connect(new transports[type](new URL(url), { authProvider }));
    const found = [];
    let cursor;
    do {
      const page = await client.listTools(cursor === undefined ? undefined : { cursor });
      found.push(...page.tools.map((tool) => ({ name: tool.name, digest: digest(tool) })));
      cursor = page.nextCursor;
    } while (cursor != null);
    return { tools: found.sort((a, b) => (a.name < b.name ? -1 : 1)) };
  } catch (error) {
    return signIn ? { signIn } : { error: `${error.code} ${error.message}` };
  } finally {
    await client.close().catch(() => {});
  }
}

const lines = [];
for (const server of JSON.parse(servers)) lines.push(JSON.stringify(await list(server)));
process.stdout.write(`${lines.join('\n')}\n`, () => process.exit());
