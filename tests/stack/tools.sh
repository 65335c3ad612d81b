#!/usr/bin/env bash
# Provides the named tools in .tools/bin, without root, and prints that folder.
#
#   tools.sh etcd kube-apiserver kubectl helm shellcheck librechat-schema zod-to-json-schema mcp-sdk mcp-servers
#   tools.sh helm3 actionlint cargo-deny mypy promtool lua buildah netavark mongod redis-server node24
#
# A program comes from KUBEBUILDER_ASSETS if that is set, else from conda-forge if micromamba, mamba
# or conda is installed, else from its project's release downloads, checked against their checksums.
#
#   MCP_GATE_TOOLS_DIR      where to put them instead of .tools
#   MCP_GATE_TOOLS_SOURCE   `releases` passes over conda
#   MCP_GATE_TOOLS_MIRROR   fetch https://HOST/PATH as MIRROR/HOST/PATH
#   MCP_GATE_VERSIONS       `oldest` gives the oldest Kubernetes and Helm that we support, in bin-oldest
set -euo pipefail

kubernetes=1.34.3
etcd=3.6.5 # conda-forge has only 3.4, which Kubernetes also supports
helm=4.2.0
helm3=3.19.0
librechat_schema=librechat-data-provider@0.8.524
zod_to_json_schema=zod-to-json-schema@3.25.2
mcp_sdk=@modelcontextprotocol/sdk@1.32.3
mcp_everything=@modelcontextprotocol/server-everything@2026.8.31
fastmcp=fastmcp==4.2.11
mypy=mypy==2.5.0

tools=${MCP_GATE_TOOLS_DIR:-$(cd "$(dirname "$0")/../.." && pwd)/.tools}

say() { echo "tools: $*" >&2; }
die() { say "$@"; exit 1; }
need() { command -v "$1" >/dev/null || die "$1 is missing; install $2"; }

bin=bin
case ${MCP_GATE_VERSIONS:-} in
  '') ;;
  oldest) kubernetes=1.30.3 helm=$helm3 bin=bin-oldest KUBEBUILDER_ASSETS= ;;
  *) die "MCP_GATE_VERSIONS must be oldest, or unset" ;;
esac

# Tests that run side by side ask for the same tools. The lock is a link to its owner's process id.
lock() {
  local owner
  until ln -sn $$ "$tools/lock" 2>/dev/null; do
    [[ -w $tools ]] || die "cannot write to $tools"
    if owner=$(readlink "$tools/lock") && ! kill -0 "$owner" 2>/dev/null; then rm -f "$tools/lock"; fi
    sleep 0.2
  done
  trap 'rm -rf "$tools/lock" "$tools/partial"' EXIT
  rm -rf "$tools/partial"
}

link() { [[ $tools/$bin/$1 -ef $2 ]] || ln -sf "$2" "$tools/$bin/$1"; }

conda_package() {
  case $1 in
    etcd | coredns) echo "$1" ;;
    kubectl) echo "kubernetes-client=$kubernetes" ;;
    kubelet | kube-proxy) echo "kubernetes-node=$kubernetes" ;;
    kube-apiserver | kube-controller-manager | kube-scheduler) echo "kubernetes-server=$kubernetes" ;;
    helm) echo "kubernetes-helm=$helm" ;;
    helm3) echo "kubernetes-helm=$helm3" ;;
    shellcheck) echo shellcheck=0.11 ;;
    actionlint) echo actionlint=1.7.12 ;;
    cargo-deny) echo cargo-deny=0.19.0 ;;
    lua) echo lua=5.1 ;; # the version that Argo CD runs
    buildah) echo buildah=1.43.0 ;;
    netavark) echo netavark=1.17.2 ;;
    mongod) echo mongodb ;;
    redis-server) echo redis-server ;;
    node24) echo nodejs=24 ;; # the version that LibreChat runs on
    *) die "no tool is called $1" ;;
  esac
}

from_conda() {
  local name=$1 conda=$2 package=$3
  local prefix=$tools/conda/${package/=/-}
  if [[ ! -e $prefix/complete ]]; then
    say "installing $package from conda-forge"
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 ||
      die "$conda could not install $package; set MCP_GATE_TOOLS_SOURCE=releases or KUBEBUILDER_ASSETS"
    touch "$prefix/complete"
  fi
  case $name in
    netavark) link "$name" "$prefix/lib/podman/netavark" ;;
    node24) link "$name" "$prefix/bin/node" ;;
    *) link "$name" "$prefix/bin/${name/helm3/helm}" ;;
  esac
}

fetch() {
  local url=$1
  [[ -z ${MCP_GATE_TOOLS_MIRROR:-} ]] || url=$MCP_GATE_TOOLS_MIRROR/${url#https://}
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --output "$2" "$url" ||
    die "cannot download $url; install micromamba, or set KUBEBUILDER_ASSETS"
}

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1; }

# Downloads a URL into partial/. Its checksum file holds one bare sum, or lines of sum and name.
fetch_checked() {
  local file=${1##*/} expected
  need curl curl
  say "downloading $1"
  mkdir -p "$tools/partial"
  fetch "$1" "$tools/partial/$file"
  fetch "$2" "$tools/partial/sums"
  expected=$(awk -v file="$file" 'NF == 1 || $2 == file { print $1 }' "$tools/partial/sums")
  [[ $(sha256 <"$tools/partial/$file") == "$expected" ]] || die "$file does not match its checksum in $2"
}

from_release() {
  local name=$1 arch url sums member=
  case $(uname -sm) in
    "Linux x86_64") arch=amd64 ;;
    "Linux aarch64") arch=arm64 ;;
    *) die "kube-apiserver is released for Linux only; install micromamba, or set KUBEBUILDER_ASSETS" ;;
  esac
  case $name in
    kube*)
      url=https://dl.k8s.io/release/v$kubernetes/bin/linux/$arch/$name
      sums=$url.sha256
      ;;
    etcd)
      url=https://github.com/etcd-io/etcd/releases/download/v$etcd/etcd-v$etcd-linux-$arch.tar.gz
      sums=${url%/*}/SHA256SUMS member=etcd-v$etcd-linux-$arch/etcd
      ;;
    helm | helm3)
      url=https://get.helm.sh/helm-v${!name}-linux-$arch.tar.gz
      sums=$url.sha256sum member=linux-$arch/helm
      ;;
    *)
      need "$name" "it with your package manager, or install micromamba"
      link "$name" "$(command -v "$name")"
      return
      ;;
  esac
  local program=$tools/releases/${url#https://}.d/$name
  if [[ ! -x $program ]]; then
    fetch_checked "$url" "$sums"
    [[ -z $member ]] || tar -xzOf "$tools/partial/${url##*/}" "$member" >"$tools/partial/$name"
    chmod +x "$tools/partial/$name"
    mkdir -p "${program%/*}"
    mv "$tools/partial/$name" "$program"
  fi
  link "$name" "$program"
}

provide_program() {
  local name=$1 package conda
  package=$(conda_package "$name")
  if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
    if [[ -x $KUBEBUILDER_ASSETS/$name ]]; then
      link "$name" "$(cd "$KUBEBUILDER_ASSETS" && pwd)/$name"
      return
    fi
    # Such a folder normally holds these three and nothing else.
    case $name in etcd | kube-apiserver | kubectl)
      die "KUBEBUILDER_ASSETS ($KUBEBUILDER_ASSETS) holds no $name; add it, or unset the variable" ;;
    esac
  fi
  if [[ ${MCP_GATE_TOOLS_SOURCE:-} != releases ]]; then
    for conda in micromamba mamba conda; do
      if command -v $conda >/dev/null; then
        from_conda "$name" $conda "$package"
        return
      fi
    done
  fi
  from_release "$name"
}

# conda-forge's prometheus has no promtool. Debian's is only unpacked, so that no server is started.
provide_promtool() {
  local program=$tools/debian/promtool
  if [[ ! -x $program ]] && command -v promtool >/dev/null; then
    program=$(command -v promtool)
  elif [[ ! -x $program ]]; then
    command -v apt-get >/dev/null || die "promtool is missing; install Prometheus with your package manager"
    say "unpacking promtool from Debian's package"
    mkdir -p "$tools/partial" "$tools/debian"
    # From Debian 13 on, it is a package of its own.
    (cd "$tools/partial" && { apt-get download -qq promtool || apt-get download -qq prometheus; } 2>/dev/null) ||
      die "apt-get could not download promtool; run apt-get update, or install Prometheus"
    dpkg-deb --extract "$tools"/partial/prom*.deb "$tools/partial/debian"
    mv "$tools/partial/debian/usr/bin/promtool" "$program"
  fi
  link promtool "$program"
}

# Installs a package, and any more that follow it, into a folder of its own.
from_npm() {
  local prefix=$tools/$1 package=$2 stamp=${2##*/}
  shift 2
  [[ ! -e $prefix/$stamp ]] || return 0
  need npm "Node.js 20 or later, with npm"
  say "installing $package from npm"
  mkdir -p "$tools/partial/npm"
  npm install --prefix "$tools/partial/npm" --ignore-scripts --no-package-lock --no-audit \
    --no-fund --loglevel error "$package" "$@" >&2 || die "npm could not install $package"
  touch "$tools/partial/npm/$stamp"
  rm -rf "$prefix"
  mv "$tools/partial/npm" "$prefix"
}

from_pypi() {
  local prefix=$tools/$1 package=$2 output
  [[ ! -e $prefix/$package ]] || return 0
  need python3 "Python 3.10 or later, with pip"
  say "installing $package from PyPI"
  output=$(python3 -m pip install --quiet --only-binary :all: --target "$tools/partial/pypi" "$package" 2>&1) ||
    die "pip could not install $package: $output"
  touch "$tools/partial/pypi/$package"
  rm -rf "$prefix"
  mv "$tools/partial/pypi" "$prefix"
}

(($# > 0)) || die "usage: tools.sh TOOL..."
mkdir -p "$tools/$bin"
tools=$(cd "$tools" && pwd)
lock
for tool; do
  case $tool in
    librechat-schema) from_npm librechat $librechat_schema ;;
    zod-to-json-schema) from_npm zod-to-json-schema $zod_to_json_schema ;;
    mcp-sdk) from_npm mcp-sdk $mcp_sdk ;;
    mcp-servers)
      from_npm mcp-everything $mcp_everything ws@8.23.4
      from_pypi fastmcp $fastmcp
      ;;
    mypy) from_pypi mypy $mypy ;;
    promtool) provide_promtool ;;
    *) provide_program "$tool" ;;
  esac
done
echo "$tools/$bin"
