#!/usr/bin/env node
// Checks that imports run downwards: `imports.mjs SOURCE_FOLDER`.
//
// It fails if a pure module imports a shell, or uses a client, a clock or async code, and if modules
// or files import each other in a circle. Test code is not checked.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

// Every other module is pure, so a new one is checked until it is listed here.
const SHELLS = ['bin', 'cli', 'probe', 'reconciler', 'runtime', 'webhook', 'websearch'];
const IMPURE = /\basync\b|\b(Timestamp|Instant|SystemTime|Zoned)::now\b/;
const IMPURE_IMPORT = /^(tokio|futures|reqwest|hyper|axum|std::(fs|env|process)|kube::(Api|Client|runtime))\b/;

/** The source without comments, literals and the test code at its end. */
function code(text) {
  const noise = /\/\/.*|r(#+)"[^]*?"\1|\br"[^"]*"|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g;
  return text.replace(noise, '').replace(/#\[cfg\(test\)\]\s*mod \w+ \{[^]*/, '');
}

/** `a::{b, c::d}` as `a::b` and `a::c::d`. */
function expand(tree) {
  const group = tree.match(/([\w:]*)\{([^{}]*)\}/);
  if (!group) return tree.split(',').filter(Boolean);
  const [whole, prefix, items] = group;
  const paths = items.split(',').filter(Boolean).map((item) => prefix + item);
  return expand(tree.replace(whole, paths.join(',')));
}

function imports(source, keyword = /\buse ([^;<]+);/g) {
  const trees = [...source.matchAll(keyword)].map(([, tree]) => tree.replace(/ as \w+|\s/g, ''));
  return trees.flatMap(expand);
}

const root = process.argv[2];
const sources = new Map(); // by module path, such as `policy::rules`
for (const file of readdirSync(root, { recursive: true })) {
  if (/\.rs$/.test(file) && !/(^|\/)(tests|arbitrary|lib)(\.rs|\/)/.test(file)) {
    const module = file.replace(/(\/mod)?\.rs$/, '').replaceAll('/', '::');
    sources.set(module, code(readFileSync(join(root, file), 'utf8')));
  }
}

/** The module that defines what a path in module `from` names, if it is one of ours. */
function resolve(from, path) {
  let [module, item] = [from.split('::'), undefined];
  for (const [index, segment] of path.split('::').entries()) {
    if (segment === 'crate') module = [];
    else if (segment === 'super') module.pop();
    else if (sources.has([...module, segment].join('::'))) module.push(segment);
    else if (segment !== 'self') {
      if (index === 0) return undefined;
      item = segment;
      break;
    }
  }
  const found = module.join('::');
  const definesItem = (child) =>
    new RegExp(`\\b(struct|enum|const|fn|type|trait) ${item}\\b`).test(sources.get(child) ?? '');
  for (const exported of imports(sources.get(found) ?? '', /\bpub(?:\(\w+\))? use ([^;]+);/g)) {
    if (!/^\w+$/.test(item ?? '')) break;
    if (exported.endsWith(`::${item}`)) return resolve(found, exported);
    if (exported.endsWith('::*') && definesItem(resolve(found, exported))) return resolve(found, exported);
  }
  return found;
}

function circles(edges) {
  const [found, done] = [[], new Set()];
  const visit = (node, trail) => {
    if (trail.includes(node)) found.push([...trail.slice(trail.indexOf(node)), node].join(' -> '));
    else if (!done.has(node)) {
      for (const next of edges.get(node) ?? []) visit(next, [...trail, node]);
      done.add(node);
    }
  };
  for (const node of edges.keys()) visit(node, []);
  return found;
}

const top = (module) => module.split('::')[0];
const [faults, fileEdges, moduleEdges] = [new Set(), new Map(), new Map()];
const link = (edges, from, to) => from !== to && edges.set(from, (edges.get(from) ?? new Set()).add(to));
for (const [module, source] of sources) {
  const isPure = !SHELLS.includes(top(module));
  const inline = source.replace(/\buse [^;<]+;/g, '').match(/\b\w+(::\w+)+/g) ?? [];
  if (isPure && IMPURE.test(source)) faults.add(`${module} is pure, but uses ${source.match(IMPURE)[0]}`);
  for (const path of [...imports(source), ...inline]) {
    const target = resolve(module, path);
    if (isPure && (target ? SHELLS.includes(top(target)) : IMPURE_IMPORT.test(path))) {
      faults.add(`${module} is pure, but imports ${target ?? path}`);
    }
    if (target) {
      link(fileEdges, module, target);
      link(moduleEdges, top(module), top(target));
    }
  }
}
for (const circle of [...circles(moduleEdges), ...circles(fileEdges)]) faults.add(`a circle: ${circle}`);
for (const fault of faults) console.error(fault);
process.exitCode = faults.size > 0 ? 1 : 0;
