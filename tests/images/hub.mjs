// Serves a folder of models on loopback as the Hugging Face hub would, and prints its URL:
// `hub.mjs FOLDER`. It ends when its standard input closes.

import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const server = createServer((request, response) => {
  const file = join(process.argv[2], join('/', request.url.replace(/\/resolve\/[^/]+/, '')));
  createReadStream(file).on('error', () => response.writeHead(404).end()).pipe(response);
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.on('end', () => process.exit()).resume();
