// Sound and broken servers, and what the probe must say about each. table-servers.mjs runs them, and
// table.rs compares the probe with the official client and with LibreChat.
//
// A row starts with what is expected: `works`, or a reason of the probe or a rule, and words of its
// message. The rest says how the server differs from a sound one, whose one tool is `now`:
//
//   initialize, ping, list   a function from the usual reply to the one that is sent
//   tools, instructions      more of what the server offers
//   send                     writes a reply to the response
//   handle                   takes over a request, if it returns something
//   session, type, path, tls, oauth, headers, initTimeoutMs
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';

export const tool = (name, more) => ({ name, description: 'Does one thing.', inputSchema: { type: 'object', properties: {} }, ...more });
export const EVENTS = { 'content-type': 'text/event-stream' };
export const JSON_TYPE = { 'content-type': 'application/json' };

const works = (server) => ({ verdict: 'works', words: '', ...server });
const is = (verdict, words, server) => ({ verdict, words, ...server });

const answer = (when, status, body = '', headers = {}) => (request, response) =>
  when(request) && response.writeHead(status, headers).end(body);
const isGet = ({ method }) => method === 'GET';
const calls = (method) => ({ body }) => body?.method === method;
const error = (code, message = 'No.') => ({ jsonrpc, id }) => ({ jsonrpc, id, error: { code, message } });
const result = (more) => (reply) => ({ ...reply, result: { ...reply.result, ...more } });
const info = (more) => result({ serverInfo: { name: 'mock', version: '1', ...more } });
const stream = (format) => ({ send: (response, text) => response.writeHead(200, EVENTS).end(format(text)) });
const packed = (encoding, pack, type = JSON_TYPE) => ({
  send: (response, text) => response.writeHead(200, { ...type, 'content-encoding': encoding }).end(pack(text)),
});
const output = (schema, more) => ({ tools: [tool('typed', { outputSchema: { type: 'object', properties: { a: schema }, ...more } })] });
const dropped = (words, schema, more) => is('tools-invalid', words, output(schema, more));
const large = (count, bytes) => Array.from({ length: count }, (_, n) => tool(`t${n}`, { description: 'word '.repeat(bytes / 5) }));
const USER = { 'X-User': '{{LIBRECHAT_USER_EMAIL}}' };

// It ends each answer's stream before the reply, and sends that to whoever resumes the stream.
function resuming() {
  const replies = [];
  return {
    send: (response, text) => response.writeHead(200, EVENTS).end(`id: ${replies.push(text)}\nretry: 10\ndata:\n\n`),
    handle: ({ headers }, response) =>
      headers['last-event-id'] && response.writeHead(200, EVENTS).end(`data: ${replies[headers['last-event-id'] - 1]}\n\n`),
  };
}

// It accepts each call with 202, and replies on the GET stream.
function replyingOnStream() {
  let [open, waiting] = [undefined, ''];
  return {
    handle: (request, response) => {
      if (calls('initialize')(request)) open = undefined;
      if (!isGet(request)) return false;
      (open = response.writeHead(200, EVENTS)).write(`:\n\n${waiting}`);
      waiting = '';
      return true;
    },
    send: (response, text) => {
      if (text.includes('protocolVersion')) return response.writeHead(200, JSON_TYPE).end(text);
      response.writeHead(202).end();
      open ? open.write(`data: ${text}\n\n`) : (waiting += `data: ${text}\n\n`);
    },
  };
}

export const rows = {
  sound: works(),
  'sound-session': works({ session: true }),
  'sound-sse': works({ type: 'sse', path: '/sse' }),
  'sound-sse-prefix': works({ type: 'sse', path: '/team/sse', endpoint: '/team/messages' }),
  'sound-sse-elsewhere': works({ type: 'sse', path: '/team/sse', endpoint: '/messages' }),
  'sound-user-header': works({ headers: USER }),

  'get-401': is('StreamRefused', 'gets HTTP 401', { handle: answer(isGet, 401) }),
  'get-403': is('StreamRefused', 'gets HTTP 403', { handle: answer(isGet, 403) }),
  'get-500': is('StreamRefused', 'gets HTTP 500', { handle: answer(isGet, 500) }),
  'get-501': is('StreamRefused', 'gets HTTP 501', { handle: answer(isGet, 501) }),
  'get-302': is('StreamRefused', 'is redirected', { handle: answer(isGet, 302, '', { location: 'http://localhost/docs' }) }),
  'get-400-session': is('StreamRefused', 'gets HTTP 400', { session: true, handle: answer(isGet, 400) }),
  'get-404-session': is('StreamRefused', 'another replica', { session: true, handle: answer(isGet, 404) }),
  'get-406-session': is('StreamRefused', 'gets HTTP 406', { session: true, handle: answer(isGet, 406) }),
  'get-400': works({ handle: answer(isGet, 400) }),
  'get-404': works({ handle: answer(isGet, 404) }),
  'get-page': works({ handle: answer(isGet, 200, '<html>', { 'content-type': 'text/html' }) }),
  'get-silent': works({ session: true, handle: isGet }),
  'get-never-sent': works({ handle: (...both) => answer(isGet, 500)(...both) || answer(calls('notifications/initialized'), 200)(...both) }),
  'get-has-replies': works(replyingOnStream()),

  'ping-silent': is('PingFailed', 'does not answer `ping`', { handle: calls('ping'), initTimeoutMs: 5000 }),
  'ping-accepted': is('PingFailed', 'does not answer `ping`', { handle: answer(calls('ping'), 202), initTimeoutMs: 5000 }),
  'ping-page': is('Inconclusive', 'no JSON-RPC reply', { handle: answer(calls('ping'), 200, 'pong') }),
  'ping-32600': is('Inconclusive', 'error -32600', { ping: error(-32600) }),
  'ping-32603': is('Inconclusive', 'error -32603', { ping: error(-32603) }),
  'ping-400': is('Inconclusive', 'HTTP 400', { handle: answer(calls('ping'), 400) }),
  'ping-not-empty': is('Inconclusive', 'must be empty', { ping: result({ status: 'ok' }) }),
  'ping-32601': works({ ping: error(-32601) }),
  'ping-32602': works({ ping: error(-32602) }),
  'ping-unsupported': works({ ping: error(-32000, 'Unsupported method: ping') }),
  'ping-meta': works({ ping: result({ _meta: {} }) }),

  'output-class-range': dropped('a.pattern is not a valid regular', { pattern: '[\\w-.]' }),
  'output-escape': dropped('a.pattern is not a valid regular', { pattern: '\\_' }),
  'output-python-group': dropped('a.pattern is not a valid regular', { pattern: '(?P<x>a)' }),
  'output-inline-flag': dropped('a.pattern is not a valid regular', { pattern: '(?i)a' }),
  'output-lone-brace': dropped('a.pattern is not a valid regular', { pattern: 'a{,3}' }),
  'output-escaped-dash': dropped('a.items.pattern is not', { items: { pattern: 'a\\-b' } }),
  'output-key-pattern': dropped('patternProperties is not', { patternProperties: { '\\Aa': { type: 'string' } } }),
  'output-int': dropped('a.type must be one of', { type: 'int' }),
  'output-any': dropped('a.anyOf.0.type.1 must be one of', { anyOf: [{ type: ['string', 'any'] }] }),
  'output-required': dropped('a.required must be an array', { required: true }),
  'output-enum': dropped('a.enum must not be empty', { enum: [] }),
  'output-exclusive': dropped('a.exclusiveMinimum must be a number', { minimum: 0, exclusiveMinimum: true }),
  'output-null-format': dropped('a.format must be a string', { format: null }),
  'output-null-property': dropped('properties.b must be a schema', { properties: { b: null } }),
  'output-nullable': dropped('a.nullable needs `type`', { nullable: true }),
  'output-not-nullable': dropped('a.nullable contradicts', { type: 'null', nullable: false }),
  'output-id': dropped('a.id is not allowed', { id: 'a' }),
  'output-same-id': dropped('$id is the same', { allOf: [{ $id: '#b', type: 'string' }, { $id: '#b' }] }),
  'output-external-ref': dropped('a.$ref does not resolve', { $ref: 'other.json' }),
  'output-unknown-draft': dropped('a.$ref does not resolve', { $ref: 'https://json-schema.org/draft/2020-12/schema' }),
  'output-dangling-ref': dropped('a.$ref does not resolve', { $ref: '#/$defs/gone' }),
  'output-used-def': dropped('$defs.b.type must be', { $ref: '#/$defs/b' }, { $defs: { b: { type: 'int' } } }),
  'output-then': dropped('a.then.type must be', { if: { type: 'string' }, then: { type: 'int' } }),
  'output-unused-def': works(output({}, { $defs: { b: { $ref: '#/$defs/gone', type: 'int' } } })),
  'output-javascript': works(output({ pattern: '^(?!a)(?<n>\\p{L})\\k<n>(?<=b)[\\w\\-.][^]\\/$' })),
  'output-recursive': works(output({ items: { $ref: '#' } })),
  'output-encoded-ref': works(output({ $ref: '#/$defs/a%3Cb%3E~1c' }, { $defs: { 'a<b>/c': {} } })),
  'output-anchor': works(output({ $ref: '#b' }, { $defs: { b: { $anchor: 'b' } } })),
  'output-own-id': works(output({ $ref: 'b#/$defs/c' }, { $id: 'https://schemas.example.com/a', $defs: { b: { $id: 'b', $defs: { c: {} } } } })),
  'output-draft-7': works(output({ $ref: 'http://json-schema.org/draft-07/schema#' })),
  'output-lenient': works(output({ format: 'x', minLength: -1, required: [1, 1], enum: [1, 1], description: null, items: [{}] })),
  'output-not-compiled': works(output({ prefixItems: [{ type: 'int' }], then: { type: 'int' }, anyOf: [{}, { type: 'int' }] })),
  'output-keyword-names': works(output({ properties: { id: {}, type: {}, pattern: {} }, default: { type: 'int', $id: '#a' } })),
  'input-python-pattern': works({ tools: [tool('a', { inputSchema: { type: 'object', properties: { a: { pattern: '(?P<x>a)' } } } })] }),

  'error-null': is('NotMCP', 'not even a null one', { initialize: (reply) => ({ ...reply, error: null }) }),
  'extra-field': is('NotMCP', 'no other field', { list: (reply) => ({ ...reply, took: 1 }) }),
  'capability-null': is('NotMCP', 'capabilities.prompts must be an object', { initialize: result({ capabilities: { tools: {}, prompts: null } }) }),
  'capability-flag': is('NotMCP', 'tools.listChanged must be a boolean', { initialize: result({ capabilities: { tools: { listChanged: null } } }) }),
  'title-null': is('NotMCP', 'serverInfo.title must be a string', { initialize: info({ title: null }) }),
  'meta-null': is('NotMCP', '`_meta`', { initialize: result({ _meta: null }) }),
  'list-meta-null': is('NotMCP', '`_meta`', { list: result({ _meta: null }) }),
  'icon-sizes': is('NotMCP', 'icons.0.sizes must be an array', { initialize: info({ icons: [{ src: 'a', sizes: '48x48' }] }) }),
  'tool-icon-sizes': is('tools-invalid', 'icons.0.sizes must be an array', { tools: [tool('a', { icons: [{ src: 'a', sizes: 'any' }] })] }),
  'unknown-fields': works({ initialize: result({ vendor: null, capabilities: { tools: {}, vendor: null } }), list: result({ vendor: null }) }),
  'id-as-text': works({ list: (reply) => ({ ...reply, id: String(reply.id) }) }),

  'no-tools': is('tools-empty', 'has no tools', { list: result({ tools: [] }) }),
  'cut-list': is('tools-invalid', 'first 5 MiB', { tools: large(11, 500_000) }),
  'long-descriptions': is('tools-too-large', 'whole context', { tools: large(4, 500_000) }),
  'long-instructions': is('tools-too-large', 'whole context', { instructions: 'word '.repeat(400_000) }),

  'tls-sound': works({ tls: { certificate: 'sound' } }),
  'tls-self-signed': works({ tls: { certificate: 'self-signed' } }),
  'tls-chain-in-bundle': works({ tls: { certificate: 'under-listed-root' } }),
  'tls-untrusted': is('TLSFailed', 'no trusted CA', { tls: { certificate: 'untrusted' } }),
  'tls-intermediate-only': is('TLSFailed', 'add the root CA', { tls: { certificate: 'under-unlisted-root' } }),
  'tls-expired-root': is('TLSFailed', 'root CA that has expired', { tls: { certificate: 'under-expired-root' } }),
  'tls-other-common-name': is('TLSFailed', 'another name', { tls: { certificate: 'other-common-name' } }),
  'tls-common-name': is('Inconclusive', 'only in its common name', { tls: { certificate: 'common-name' } }),
  'tls-version-1': is('Inconclusive', 'reissue it', { tls: { certificate: 'version-1' } }),
  'tls-cbc': is('Inconclusive', 'older ciphers', { tls: { certificate: 'rsa', maxVersion: 'TLSv1.2', ciphers: 'ECDHE-RSA-AES128-SHA' } }),
  'tls-rsa-exchange': is('Inconclusive', 'older ciphers', { tls: { certificate: 'rsa', maxVersion: 'TLSv1.2', ciphers: 'AES128-GCM-SHA256' } }),
  'tls-client-certificate': is('TLSFailed', 'client certificate', { tls: { certificate: 'sound', maxVersion: 'TLSv1.2', requestCert: true } }),

  'oauth-sound': works({ oauth: {} }),
  'oauth-openid': works({ oauth: { at: '/.well-known/openid-configuration' } }),
  'oauth-null-url': is('OAuthUnusable', 'revocation_endpoint must be a string', { oauth: { metadata: { revocation_endpoint: null } } }),
  'oauth-empty-url': is('OAuthUnusable', 'service_documentation must be a URL', { oauth: { metadata: { service_documentation: '' } } }),
  'oauth-null-list': is('OAuthUnusable', 'scopes_supported must be an array', { oauth: { metadata: { scopes_supported: null } } }),
  'oauth-no-jwks': is('OAuthUnusable', 'jwks_uri is missing', { oauth: { at: '/.well-known/openid-configuration', metadata: { jwks_uri: undefined } } }),
  'oauth-401-everywhere': is('OAuthUnusable', 'cannot be discovered', { oauth: {}, handle: answer(() => true, 401) }),
  'oauth-page-at-path': works({ oauth: {}, handle: answer(({ url }) => /well-known.*mcp$/.test(url), 200, '<html>') }),
  'oauth-older-server': works({ oauth: { at: null } }),
  'oauth-pages-everywhere': is('Inconclusive', 'only a sign-in can show', { oauth: { at: null }, handle: answer(({ url }) => !/well-known|mcp/.test(url), 200, '<html>') }),
  'oauth-redirected': is('Inconclusive', 'behind a redirect', {
    oauth: { at: '/moved' },
    handle: answer(({ url }) => url === '/.well-known/oauth-authorization-server', 302, '', { location: '/moved' }),
  }),

  'host-check': is('Unauthorized', 'list of allowed hosts', { headers: USER, handle: answer(() => true, 403, 'Forbidden: invalid Host header') }),
  'host-check-localhost': is('Unauthorized', 'list of allowed hosts', { handle: answer(() => true, 403, 'Access is only allowed at localhost:8931') }),
  'host-check-400': is('NotMCP', 'list of allowed hosts', { headers: USER, handle: answer(() => true, 400, 'Invalid host header') }),
  'host-check-mute': is('Inconclusive', 'list of allowed hosts', { headers: USER, handle: answer(() => true, 403) }),
  'user-check-mute': is('Inconclusive', "a user's values", { headers: USER, handle: answer(({ headers }) => !headers['x-user'], 403) }),
  'replicas-404': is('SessionLost', 'several replicas', { session: true, handle: answer(({ headers }) => headers['mcp-session-id'], 404) }),
  'replicas-400': is('SessionLost', 'several replicas', { session: true, handle: answer(({ headers }) => headers['mcp-session-id'], 400, 'No valid session ID') }),
  'replicas-sse': is('SessionLost', 'several replicas', { type: 'sse', path: '/sse', handle: answer((request) => !isGet(request), 404) }),
  'sse-stripped-prefix': is('NotMCP', 'path prefix', { type: 'sse', path: '/team/sse', handle: answer(({ url }) => !url.startsWith('/team/'), 404) }),

  'events-unknown-field': works(stream((text) => `vendor: 1\ndata: ${text}\n\n`)),
  'events-bare-data': works(stream((text) => `data\n\ndata\ndata: ${text}\n\n`)),
  'events-repeated-name': works(stream((text) => `event: other\nevent: message\ndata: ${text}\n\n`)),
  'events-empty-retry': works(stream((text) => `retry:\nid: 1\nid: 2\r\ndata:${text}\r\n\r\n`)),
  'events-byte-order-mark': works(stream((text) => `\ufeffdata: ${text}\n\n`)),
  'events-resumed': works(resuming()),
  'events-unfinished': is('NotMCP', 'without an answer', { ...stream((text) => `data: ${text}\n`), initTimeoutMs: 5000 }),
  'events-gzip': works(packed('gzip', (text) => gzipSync(`data: ${text}\n\n`), EVENTS)),
  gzip: works(packed('gzip', gzipSync)),
  deflate: works(packed('deflate', deflateSync)),
  brotli: is('Inconclusive', 'compresses its answer', packed('br', brotliCompressSync)),
  'byte-order-mark': works(packed('identity', (text) => `\ufeff${text}`)),
  'flag-emoji': works({ tools: [tool('a', { description: 'For \u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} only.' })] }),
  // Whether this name fits depends on LibreChat's version.
  prefixed: is('either', '', { tools: [tool(`prefixed_${'a'.repeat(50)}`)] }),
};
