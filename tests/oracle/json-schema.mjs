#!/usr/bin/env node
// Judges manifests with the schemas for editors: `json-schema.mjs FOLDER <manifests.json`.
// Prints whether each is valid. The validator is Ajv, which the official MCP client brings.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const tools = fileURLToPath(new URL('../stack/tools.sh', import.meta.url));
const bin = execFileSync(tools, ['mcp-sdk']).toString().trim();
const Ajv = createRequire(join(bin, '../mcp-sdk/index.js'))('ajv');
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

const schemaOf = ({ kind }) => read(join(process.argv[2], `${kind.toLowerCase()}_v1alpha1.json`));
const isValid = (manifest) => new Ajv({ strictTypes: false }).validate(schemaOf(manifest), manifest);
console.log(JSON.stringify(read(0).map(isValid)));
