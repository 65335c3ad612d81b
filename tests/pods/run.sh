#!/usr/bin/env bash
# Runs the tests that need real pods. Arguments go to the test binary: `run.sh wiring`.
#
# It starts a cluster with one-node.sh, unless both of these name a throwaway one with one node:
#
#   PODS_CONTEXT     its kubectl context, such as kind-test
#   PODS_NODE_EXEC   how to run a command on its node, such as `docker exec -i test-control-plane`
set -euo pipefail
cd "$(dirname "$0")/../.."

# The cluster has no route out, so everything is fetched and built first.
tools=$(tests/stack/tools.sh kubectl helm helm3 mcp-servers)
cargo=(cargo test --locked --test pods)
# Only the tests of `catalog` need mcp-websearch, which is slow to build, and its models.
module=tests/pods/${1:-catalog}
module=${module%%::*}
if [[ $* != *catalog* && $module != */catalog && (-f $module.rs || -d $module) ]]; then
  "${cargo[@]}" --no-run
else
  cargo+=(--features websearch)
  "${cargo[@]}" --no-run
  export MCP_GATE_MODEL_DIR=${tools%/bin}/models
  "${CARGO_TARGET_DIR:-target}/debug/mcp-websearch" download-models
fi

export PATH=$tools:$PATH
tests=("${cargo[@]}" --offline -- --test-threads 1 "$@")
if [[ -n ${PODS_CONTEXT:-} ]]; then
  : "${PODS_NODE_EXEC:?must say how to run a command on the node of $PODS_CONTEXT}"
  exec "${tests[@]}"
fi

tests/stack/tools.sh etcd coredns kubelet kube-{apiserver,controller-manager,scheduler,proxy} >/dev/null
PODS_CONTEXT=one-node PODS_NODE_EXEC=env K8S_BIN=$tools exec tests/pods/one-node.sh run "${tests[@]}"
