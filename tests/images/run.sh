#!/usr/bin/env bash
# Runs `make images` with buildah, which needs no engine, and then the programs in both images.
#
# No registry is asked: both base images are stand-ins made from this machine's files, and cargo.sh
# hands over the debug binaries. So this tests the Dockerfile's stages, paths, build context, user,
# commands and model download. It does not show that the real base images exist, that the release
# build compiles in them, or that distroless has every library.
set -euo pipefail
cd "$(dirname "$0")/../.."

die() { echo "images: $*" >&2; exit 1; }
expect() { [[ $2 == "$3" ]] || die "$1 is '$2', not '$3'"; }

((EUID == 0)) || die "buildah's chroot isolation needs root"
tools=$(tests/stack/tools.sh buildah netavark)
binaries=${CARGO_TARGET_DIR:-target}/debug
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# The same build as that of `make test-websearch`.
cargo test --locked --features websearch --test websearch --no-run
"$binaries/mcp-websearch" download-models --model-dir "$tools/../models"

work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
mkdir "$work/tmp"
export PATH=$tools:$PATH TMPDIR=$work/tmp BUILDAH_ISOLATION=chroot
export CONTAINERS_CONF=$work/containers.conf CONTAINERS_STORAGE_CONF=$work/storage.conf
# buildah's own limits are higher than a container, such as a CI job, may set.
cat >"$CONTAINERS_CONF" <<END
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
helper_binaries_dir = ["$tools"]
END
cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "vfs"
graphroot = "$work/storage"
runroot = "$work/run"
END
echo '{"default": [{"type": "insecureAcceptAnything"}]}' >"$work/policy.json"
policy=(--signature-policy "$work/policy.json")

# Stores a folder as an image.
stand_in() {
  local container
  container=$(buildah from "${policy[@]}" scratch)
  buildah copy --quiet "$container" "$2" /
  buildah config --env PATH=/usr/local/bin:/usr/bin:/bin "$container"
  buildah commit "${policy[@]}" --quiet --rm "$container" "$1" >/dev/null
}

{ read -r rust && read -r runtime; } < <(awk '$1 == "FROM" && $2 ~ /:/ { print $2 }' Dockerfile)
for image in "$rust" "$runtime"; do
  [[ ${image%%/*} == *.* && $image == */* ]] || die "$image names no registry, which CRI-O and podman need"
done

# The runtime has only the programs' libraries and the CA certificates: no shell, as in distroless.
tests/pods/image.sh add "$work/runtime" "$binaries"/mcp-{webhook,reconciler,websearch}
install -D -m 644 {,"$work/runtime"}/etc/ssl/certs/ca-certificates.crt
mkdir -p "$work/rust/built/usr" "$work/rust/bin"
mv "$work/runtime/usr/local" "$work/rust/built/usr"
cp -a "$work/runtime/." "$work/rust"
tests/pods/image.sh add "$work/rust" bash install chmod
ln -s /usr/local/bin/bash "$work/rust/bin/sh"
install -D {,"$work/rust"}/usr/bin/env
install tests/images/cargo.sh "$work/rust/usr/local/bin/cargo"
# What the compiler read for the library, which includes the files of include_str!.
library=$(grep -l '\.rlib:' "$binaries"/deps/mcp_gate-*.d |
  xargs grep -l '^src/websearch/mod.rs:' | xargs ls -t | sed -n 1p)
{
  printf '%s\n' Cargo.toml Cargo.lock src/bin/*.rs
  sed -n 's/^\([^ #/][^ ]*\):$/\1/p' "$library"
} >"$work/rust/built/sources"
stand_in "$rust" "$work/rust"
stand_in "$runtime" "$work/runtime"

coproc hub { node tests/images/hub.mjs "$tools/../models"; }
read -r hub_url <&"${hub[0]}"
make images BUILDER=buildah IMAGE=localhost/mcp-gate \
  BUILD_FLAGS="${policy[*]} --pull=never --build-arg HF_ENDPOINT=$hub_url --build-arg no_proxy=127.0.0.1"

config() { buildah inspect --type image --format "{{.OCIv1.Config.$2}}" "localhost/$1:$version"; }
expect "the operator's user" "$(config mcp-gate User)" 65532:65532
expect "websearch's user" "$(config mcp-gate-websearch User)" 65532:65532
expect "websearch's entrypoint" "$(config mcp-gate-websearch Entrypoint)" '[mcp-websearch]'

operator=$(buildah from "${policy[@]}" --pull=never "localhost/mcp-gate:$version")
websearch=$(buildah from "${policy[@]}" --pull=never "localhost/mcp-gate-websearch:$version")
expect "the operator's programs" "$(cd "$(buildah mount "$operator")/usr/local/bin" && echo *)" \
  'mcp-reconciler mcp-webhook'
# The second user is of the kind that OpenShift assigns.
for user in 65532:65532 1000680000:0; do
  for program in mcp-webhook mcp-reconciler; do
    expect "$program's version" "$(buildah run --user $user "$operator" $program --version)" "$program $version"
  done
  # It would download a model that it cannot find, and fail to write it.
  log=$(buildah run --user $user --env "HF_ENDPOINT=$hub_url" "$websearch" mcp-websearch download-models)
  [[ $log != *downloading* ]] || die "user $user does not find the image's models: $log"
done
models=$(buildah mount "$websearch")/usr/share/mcp-websearch/models
expect "what others cannot read of the models" "$(find "$models" ! -perm -o=r)" ''
echo "images: both images build and run"
