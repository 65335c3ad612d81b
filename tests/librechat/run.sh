#!/usr/bin/env bash
# Runs the tests that need a real LibreChat. Further arguments go to the test binary.
#
#   run.sh FOLDER [TEST...]   FOLDER is a checkout of LibreChat, v0.8.8-rc1 or later, that is built
#
# Everything runs in network, mount and PID namespaces of its own, so it has no route out and no
# process is left behind.
set -euo pipefail

die() { echo "librechat: $*" >&2; exit 1; }

if [[ ${1:-} == --inside ]]; then
  shift
  ip link set lo up
  ip address add 10.0.0.1/8 dev lo     # pods and Services
  ip address add 203.0.113.1/32 dev lo # an address that LibreChat takes for public
  echo "127.0.0.1 localhost $HOSTNAME" >"$TMPDIR/hosts"
  mount --bind "$TMPDIR/hosts" /etc/hosts
  mkdir "$TMPDIR/mongodb"
  "$LIBRECHAT_TOOLS/mongod" --dbpath "$TMPDIR/mongodb" --nounixsocket --wiredTigerCacheSizeGB 0.25 >/dev/null &
  "$LIBRECHAT_TOOLS/redis-server" --bind 127.0.0.1 --save '' >/dev/null &
  node tests/librechat/mocks.mjs "${LIBRECHAT_TOOLS%/*}" &
  "$@"
  exit
fi

[[ -n ${1:-} ]] || die "name a checkout of LibreChat that is built: make test-librechat LIBRECHAT=folder"
for file in api/server/index.js node_modules packages/api/dist client/dist/index.html; do
  [[ -e $1/$file ]] || die "$1 has no $file; it must be a checkout of LibreChat that is built"
done
for program in unshare ip; do
  command -v $program >/dev/null || die "$program is missing; these tests need Linux, util-linux and iproute2"
done
LIBRECHAT=$(realpath "$1")
shift
cd "$(dirname "$0")/../.."

LIBRECHAT_TOOLS=$(tests/stack/tools.sh etcd kube-apiserver kubectl mongod redis-server node24 mcp-sdk mcp-servers)
cargo=(cargo test --locked --test librechat)
"${cargo[@]}" --no-run

scratch=$(mktemp -d -t librechat.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
export LIBRECHAT LIBRECHAT_TOOLS
TMPDIR=$scratch unshare --map-root-user --net --mount --pid --mount-proc --fork --kill-child \
  tests/librechat/run.sh --inside "${cargo[@]}" --offline -- --test-threads 1 "$@"
