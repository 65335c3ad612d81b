#!/usr/bin/env bash
# A control plane on loopback with mcp-gate installed: real etcd and kube-apiserver, the shipped
# manifests, and our binaries under their own ServiceAccounts. It runs no pods or controllers.
#
#   stack.sh up DIR                     start it and leave it running; again: keep its objects,
#                                       apply the manifests anew and restart our binaries
#   stack.sh hold DIR                   start it, print `ready`, and remove it when stdin closes
#   stack.sh down DIR                   stop it and remove its data
#   stack.sh start DIR DAEMON [FLAG...] start mcp-webhook, mcp-reconciler or a replica, `NAME.2`
#   stack.sh stop DIR DAEMON [SIGNAL]   stop one, and wait until it is gone
#
#   STACK_BINARIES       the folder of our built binaries (up, hold)
#   STACK_DAEMONS        which of them to start; without mcp-webhook, nothing checks admission
#   STACK_BARE           if set, only the control plane: nothing is installed
#   STACK_AUDIT_POLICY   another audit policy file
#   STACK_API_SERVER     the URL of a proxy that the daemon uses instead of the API server (start)
#
# DIR gets kubeconfig (admin), license.key, license.pub, bin/ (kubectl, kubectl-mcp), logs/, and
# cluster/ with everything else.
set -euo pipefail

repo=$(cd "$(dirname "$0")/../.." && pwd)
daemons=${STACK_DAEMONS-mcp-webhook mcp-reconciler}

die() { echo "stack: $*" >&2; exit 1; }
need() { command -v "$1" >/dev/null || die "$1 is missing; install $2"; }
kubectl() { "$dir/bin/kubectl" --kubeconfig "$dir/kubeconfig" --cache-dir "$state/cache" "$@"; }
get() { curl --fail --silent --noproxy '*' --max-time 5 "$@"; }

# Prints the port kept under a name, taking a free one on first use.
port() {
  [[ -s $state/$1.port ]] || node -e '
    const server = net.createServer().listen(0, "127.0.0.1", () => {
      process.stdout.write(String(server.address().port));
      server.close();
    })' >"$state/$1.port"
  cat "$state/$1.port"
}

# Every daemon is run through a link in this stack's folder. That tells it from a stranger that has
# since been given the process id in a stale file.
is_running() {
  local pid command
  pid=$(cat "$state/$1.pid" 2>/dev/null) || return 1
  command=$({ tr '\0' ' ' <"/proc/$pid/cmdline" || ps -ww -o args= -p "$pid"; } 2>/dev/null) || return 1
  [[ $command == *"$state/programs/"* ]]
}

spawn() {
  local name=$1 pid
  shift
  nohup "$state/programs/${name%%.*}" "$@" </dev/null >>"$dir/logs/$name.log" 2>&1 &
  pid=$!
  echo $pid >"$state/$name.pid"
  until is_running "$name" || ! kill -0 $pid 2>/dev/null; do sleep 0.02; done
  disown -a
}

# Repeats a check until it passes. Gives up when the daemon that it depends on dies.
await() {
  local name=$1 deadline=$((SECONDS + 180)) output
  shift
  until output=$("$@" 2>&1); do
    if ! is_running "$name" || ((SECONDS > deadline)); then
      tail -n 20 "$dir/logs/$name.log" >&2
      die "$name did not become ready; the end of its log is above${output:+. The last check said: $output}"
    fi
    sleep 0.2
  done
}

# A process keeps its ports until its last thread has ended. In a container, nothing may reap it.
has_ended() {
  ! kill -0 "$1" 2>/dev/null || [[ $(grep -csE '^(State:.Z|Threads:.1$)' "/proc/$1/status") == 2 ]]
}

stop() {
  local name=$1 signal=${2:-TERM} deadline=$((SECONDS + 60)) pid
  if is_running "$name"; then
    pid=$(cat "$state/$name.pid")
    kill "-$signal" "$pid" 2>/dev/null || true
    until has_ended "$pid"; do
      ((SECONDS < deadline)) || { kill -KILL "$pid"; die "$name ignored SIG$signal and was killed"; }
      sleep 0.05
    done
  fi
  rm -f "$state/$name.pid"
}

down() {
  local file
  for file in "$state"/*.pid; do stop "$(basename "$file" .pid)" KILL; done
  rm -rf "$state" "$dir/logs"
  rm -f "$dir"/{kubeconfig,license.key,license.pub} "$dir"/bin/{kubectl,kubectl-mcp}
  rmdir "$dir/bin" "$dir" 2>/dev/null || true # whatever else the user keeps there stays
}

link_programs() {
  local program
  mkdir -p "$dir/bin" "$dir/logs" "$state/programs"
  ln -sf "$tools/kubectl" "$binaries/kubectl-mcp" "$dir/bin"
  for program in "$tools"/{etcd,kube-apiserver} "$binaries"/mcp-{webhook,reconciler}; do
    ln -sf "$program" "$state/programs"
  done
}

write_kubeconfig() {
  local file=$1 user=$2 token=$3
  cat >"$file" <<END
apiVersion: v1
kind: Config
current-context: mcp-gate
contexts:
  - name: mcp-gate
    context: {cluster: mcp-gate, user: $user}
clusters:
  - name: mcp-gate
    cluster:
      server: ${STACK_API_SERVER:-https://127.0.0.1:$(port kube-apiserver)}
      certificate-authority-data: $(openssl base64 -A <"$state/kube-apiserver/ca.crt")
users:
  - name: $user
    user: {token: "$token"}
END
}

start_control_plane() {
  local token etcd peer
  "$repo/certs/dev-certs.sh" "$state/kube-apiserver"
  "$repo/certs/dev-certs.sh" "$state/mcp-webhook" localhost 127.0.0.1 mcp-webhook.navique-system.svc
  openssl ecparam -name prime256v1 -genkey -noout -out "$state/service-accounts.key"
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >"$state/tokens.csv"

  etcd=http://127.0.0.1:$(port etcd) peer=http://127.0.0.1:$(port etcd-peer)
  spawn etcd --data-dir "$state/etcd" --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer"
  await etcd get "$etcd/health"

  write_kubeconfig "$dir/kubeconfig" admin "$token"
  NO_PROXY='*' spawn kube-apiserver --etcd-servers "$etcd" \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$(port kube-apiserver)" \
    --tls-cert-file "$state/kube-apiserver/tls.crt" --tls-private-key-file "$state/kube-apiserver/tls.key" \
    --token-auth-file "$state/tokens.csv" --authorization-mode RBAC \
    --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file "$state/service-accounts.key" \
    --service-account-signing-key-file "$state/service-accounts.key" \
    --service-cluster-ip-range 10.96.0.0/16 --endpoint-reconciler-type none \
    --audit-policy-file "${STACK_AUDIT_POLICY:-$repo/tests/stack/audit-policy.yaml}" \
    --audit-log-path "$dir/logs/audit.log" --audit-log-maxsize 1000
  await kube-apiserver control_plane_is_ready
}

control_plane_is_ready() {
  get --cacert "$state/kube-apiserver/ca.crt" "https://127.0.0.1:$(port kube-apiserver)/readyz"
}

install() {
  local hooks=()
  [[ $daemons != *mcp-webhook* ]] || hooks=("$(port mcp-webhook)" "$state/mcp-webhook/ca.crt")
  kubectl create --kustomize "$repo/manifests/base" --dry-run=client --validate=false -o 'jsonpath={@}{"\n"}' |
    node "$repo/tests/stack/loopback.mjs" ${hooks[@]+"${hooks[@]}"} |
    kubectl apply --server-side --force-conflicts -f - >/dev/null
  await kube-apiserver kubectl get mcpservers,chatuis,platformconfigs
  [[ -e $dir/license.key ]] ||
    "$dir/bin/kubectl-mcp" license keygen --key "$dir/license.key" --public-key "$dir/license.pub" >/dev/null 2>&1 ||
    die "kubectl mcp license keygen failed in $dir"
}

# The stack's settings are variables, so that a caller's flags override them.
start() (
  name=$1 account=${1%%.*}
  shift
  ! is_running "$name" || die "$name is running already"
  token=$(kubectl create token "$account" --namespace navique-system --duration 8760h)
  write_kubeconfig "$state/$name.kubeconfig" "$account" "$token"
  rm -f "$state/$name-probes.port"
  probes=127.0.0.1:$(port "$name-probes")
  export KUBECONFIG=$state/$name.kubeconfig MCP_GATE_PROBE_LISTEN=$probes
  export MCP_GATE_LICENSE_PUBLIC_KEY=$dir/license.pub
  export MCP_GATE_ALLOW_LOOPBACK_PROBES=true # loopback is all that this stack has
  if [[ $account == mcp-webhook ]]; then
    listen=127.0.0.1:$(port "$name")
    export MCP_GATE_LISTEN=$listen MCP_GATE_SHUTDOWN_DELAY=0s
    export MCP_GATE_TLS_CERT=$state/mcp-webhook/tls.crt MCP_GATE_TLS_KEY=$state/mcp-webhook/tls.key
  fi
  unset {HTTP,HTTPS}_PROXY {http,https}_proxy
  spawn "$name" "$@"
  await "$name" get "http://$probes/readyz"
  [[ $name == mcp-webhook ]] || exit 0
  await "$name" public_path_is_off
  await "$name" both_hooks_are_called "$probes"
)

public_path_is_off() {
  local expressions
  expressions=$(kubectl get validatingwebhookconfiguration mcp-gate -o 'jsonpath={..matchConditions[*].expression}')
  [[ $expressions == *false* ]]
}

# The API server takes a moment to act on a new webhook configuration, and admits all until then.
both_hooks_are_called() {
  local metrics
  kubectl create --namespace default --dry-run=server --validate=false -f - <<END || true
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {generateName: probe-}
spec: {mode: external, external: {url: "http://probe/mcp"}}
END
  metrics=$(get "http://$1/metrics")
  (($(grep -c '^mcp_gate_admission_duration_seconds_count{.*} [1-9]' <<<"$metrics") == 2))
}

up() {
  local name
  need node "Node.js 20 or later"
  need curl "it with your package manager"
  need openssl "it with your package manager"
  binaries=$(cd "${STACK_BINARIES:?the folder of the built binaries}" && pwd)
  tools=$("$repo/tests/stack/tools.sh" etcd kube-apiserver kubectl)
  if is_running etcd && is_running kube-apiserver && [[ -e $dir/kubeconfig ]]; then
    link_programs
  else
    down
    link_programs
    start_control_plane
  fi
  [[ -z ${STACK_BARE:-} ]] || return 0
  install
  for name in $daemons; do
    stop "$name"
    start "$name"
  done
}

(($# >= 2)) || die "usage: stack.sh up|hold|down|start|stop DIR"
umask 077
mkdir -p "$2"
action=$1 dir=$(cd "$2" && pwd -P)
state=$dir/cluster
shift 2
case $action in
  up)
    set -m # each daemon gets a process group of its own, out of reach of the terminal's Ctrl-C
    up
    ;;
  hold)
    trap 'trap "" HUP INT TERM; down' EXIT
    up </dev/null
    echo ready
    cat >/dev/null
    ;;
  down | start | stop) "$action" "$@" ;;
  *) die "no command is called $action" ;;
esac
