#!/usr/bin/env node
// Judges librechat.yaml files with LibreChat's own schema; one JSON line per file.
//
//   [VAR=value ...] node librechat-oracle.mjs FILE...
//
// The schema is the npm package librechat-data-provider, which the first run installs into
// .tools/. Exit status: 0 all ok, 1 some not, 2 could not run.
//
// startup     what LibreChat does with the file: "loads", "exits" (schema error),
//             "throws" (the schema itself raises) or "ignores" (unreadable, empty or
//             not YAML: LibreChat starts with no custom config at all).
// mcpServers  the schema's output. ${VAR} in url, proxy, env and OAuth URLs is expanded
//             from this process's environment, so do not run it with real secrets.
// connected   the servers as written, with ${VAR} expanded in every string, as on connecting.
// dropped     keys the schema does not know. LibreChat runs on the file as written, so
//             these are unchecked rather than gone: treat any as a rendering bug.
//
// Not judged: allowlist matching, {{placeholders}}, endpoints.custom[].customParams.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGE = 'librechat-data-provider';

function quit(message) {
  console.error(message);
  process.exit(2);
}

function locatePackage() {
  const tools = fileURLToPath(new URL('../stack/tools.sh', import.meta.url));
  const { status, stdout } = spawnSync(tools, ['librechat-schema'], { stdio: ['ignore', 'pipe', 'inherit'] });
  if (status !== 0) quit(`cannot install ${PACKAGE}`);
  return createRequire(join(stdout.toString().trim(), '../librechat/index.js')).resolve(PACKAGE);
}

const files = process.argv.slice(2);
if (files.length === 0) quit('usage: librechat-oracle.mjs FILE...');

// Take js-yaml from the package's own dependencies: LibreChat parses with major 4.
const entry = locatePackage();
const requireNearPackage = createRequire(entry);
const { configSchema, extractEnvVariable } = requireNearPackage(entry);
const yaml = requireNearPackage('js-yaml');

const isContainer = (value) => value !== null && typeof value === 'object';

function droppedKeys(written, parsed, path = []) {
  if (!isContainer(written) || !isContainer(parsed)) return [];
  return Object.keys(written).flatMap((key) =>
    Object.hasOwn(parsed, key)
      ? droppedKeys(written[key], parsed[key], [...path, key])
      : [[...path, key].join('.')],
  );
}

// A failed union reports every branch. Keep the closest: a wrong `type` counts most
// against a branch, then a wrong `url` or `command`, then anything else.
function explain(issue) {
  if (issue.code !== 'invalid_union') {
    return [{ path: issue.path.join('.'), code: issue.code, message: issue.message }];
  }
  const at = (key) => [...issue.path, key].join('.');
  const weights = new Map([[at('type'), 10000], [at('url'), 100], [at('command'), 100]]);
  const cost = (errors) => errors.reduce((sum, e) => sum + (weights.get(e.path) ?? 1), 0);
  return issue.unionErrors
    .map((branch) => branch.issues.flatMap(explain))
    .reduce((best, next) => (cost(next) <= cost(best) ? next : best));
}

function judge(file) {
  const refuse = (startup, errors) => ({ file, ok: false, startup, errors, mcpServers: null, dropped: [] });
  const whole = (code, message) => [{ path: '', code, message }];

  let written;
  try {
    written = yaml.load(readFileSync(file, 'utf8'));
    if (!written) return refuse('ignores', whole('empty', 'no YAML content'));
    if (isContainer(written) && (written.reason || written.stack)) {
      return refuse('ignores', whole('yaml', 'a top-level reason or stack key is taken for a parse error'));
    }
    // The loader parses a document that is a bare string a second time.
    if (typeof written === 'string') written = yaml.load(written);
  } catch (error) {
    return refuse('ignores', whole(error.code ?? 'yaml', error.message.split('\n')[0]));
  }

  let result;
  try {
    result = configSchema.strict().safeParse(written);
  } catch (error) {
    const input = error.input === undefined ? '' : `: ${error.input}`;
    return refuse('throws', whole(error.code ?? 'exception', error.message + input));
  }
  if (!result.success) {
    const errors = result.error.issues.flatMap(explain);
    return refuse(errors.some((e) => e.path === 'imageOutputType') ? 'throws' : 'exits', errors);
  }
  return {
    file,
    ok: true,
    startup: 'loads',
    errors: [],
    mcpServers: result.data.mcpServers ?? null,
    connected: JSON.parse(JSON.stringify(written.mcpServers ?? null), (_, value) =>
      typeof value === 'string' ? extractEnvVariable(value) : value,
    ),
    dropped: droppedKeys(written, result.data),
  };
}

for (const file of files) {
  const verdict = judge(file);
  console.log(JSON.stringify(verdict));
  if (!verdict.ok) process.exitCode = 1;
}
