// Runs the protocol's reference server, server-everything, on a free loopback port, and prints that
// port. It ends when its standard input closes.
//
//   node everything.mjs TOOLS_FOLDER streamableHttp|sse|websocket
import { createRequire } from 'node:module';
import { Server } from 'node:net';
import { pathToFileURL } from 'node:url';

const [tools, transport] = process.argv.slice(2);
const modules = `${tools}/mcp-everything/node_modules`;
const load = (file) => import(pathToFileURL(`${modules}/@modelcontextprotocol/server-everything/dist/${file}`));

// The package has no option for the address, and would listen on every interface.
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => process.stdout.write(`${this.address().port}\n`));
};
console.log = console.error = () => {};
process.stdin.on('end', () => process.exit()).resume();

if (transport === 'websocket') {
  // No official server has this transport, so the package's server is put behind the library ws.
  const { WebSocketServer } = createRequire(`${modules}/`)('ws');
  const { createServer } = await load('server/index.js');
  new WebSocketServer({ port: 0 }).on('connection', (socket) => {
    const channel = {
      start: async () => {},
      send: async (message) => socket.send(JSON.stringify(message)),
      close: async () => socket.close(),
    };
    socket.on('message', (data) => channel.onmessage(JSON.parse(data)));
    socket.on('error', () => {});
    createServer().server.connect(channel);
  });
} else {
  await load(`transports/${transport}.js`);
}
