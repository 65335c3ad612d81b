#!/usr/bin/env node
// Prints LibreChat's config schema as JSON Schema. `make generate` stores it as
// src/librechat/config-schema.json. Only keys, types, choices and ranges are kept.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const tools = fileURLToPath(new URL('../stack/tools.sh', import.meta.url));
const bin = execFileSync(tools, ['librechat-schema', 'zod-to-json-schema']).toString().trim();
const load = (folder, name) => createRequire(join(bin, '..', folder, 'index.js'))(name);
const { configSchema } = load('librechat', 'librechat-data-provider');
const { zodToJsonSchema, ignoreOverride } = load('zod-to-json-schema', 'zod-to-json-schema');

// These convert a value before they check it, so their type says nothing of what may be written.
const converts = (def) => def.coerce || def.effect?.type === 'preprocess' || def.typeName === 'ZodCatch';

// The converter warns of each recursive type, which it takes for any value.
console.warn = () => {};
const schema = zodToJsonSchema(configSchema.strict(), {
  $refStrategy: 'none',
  pipeStrategy: 'input',
  override: (def) => (converts(def) ? {} : ignoreOverride),
  // LibreChat exits on an unknown key of a strict object, and ignores it in any other.
  postProcess: (json, def) => (def.unknownKeys === 'strict' ? { ...json, 'x-strict': true } : json),
});

const KEPT = ['type', 'enum', 'const', 'required', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'minLength', 'minItems', 'maxItems', 'x-strict'];
const NESTED = ['items', 'additionalProperties', 'not', 'anyOf', 'allOf'];
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

function typesOnly(node) {
  if (Array.isArray(node)) return node.map(typesOnly);
  if (typeof node !== 'object') return node;
  return mapValues(node, (value, key) => {
    if (key === 'properties') return mapValues(value, typesOnly);
    if (NESTED.includes(key)) return typesOnly(value);
    return KEPT.includes(key) ? value : undefined;
  });
}

// Keys of releases that are newer than the package, as packages/data-provider/src has them.
const object = (properties, required) => ({ type: 'object', properties, required, additionalProperties: false, 'x-strict': true });
const [string, boolean] = [{ type: 'string' }, { type: 'boolean' }];
const scalar = { type: ['string', 'number', 'boolean', 'null'] };
const nonEmptyList = (items) => ({ type: 'array', items, minItems: 1 });
const typeName = { type: 'string', enum: ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'] };
const item = { type: { anyOf: [typeName, nonEmptyList(typeName)] }, description: string, enum: nonEmptyList(scalar) };
const inputSchema = object(
  {
    type: { type: 'string', const: 'object' },
    properties: { type: 'object', additionalProperties: object({ ...item, default: scalar, items: object(item) }) },
    required: { type: 'array', items: string },
  },
  ['type'],
);
const tool = object({ name: { ...string, minLength: 1 }, description: string, inputSchema }, ['name']);
schema.properties.mcpSettings.properties.apps ??= boolean;
for (const { properties } of schema.properties.mcpServers.additionalProperties.anyOf) {
  properties.oauthPrompt ??= { type: 'string', enum: ['on_start', 'on_use'] };
  properties.oauthToolCatalog ??= { type: 'array', items: tool };
  properties.customUserVars.additionalProperties.properties.optional ??= boolean;
}

// One line for each top-level key.
const { properties, ...rest } = typesOnly(schema);
const lines = Object.entries(properties).map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
const head = { $comment: 'Generated from the npm package librechat-data-provider (ISC) by `make generate`. Do not edit.', $schema: schema.$schema, ...rest };
console.log(`${JSON.stringify(head).slice(0, -1)},"properties":{\n${lines.join(',\n')}\n}}`);
