# The targets fetch what they need into .tools/. See docs/development.md.

PROFILE ?= dev
export STACK_BINARIES := $(or $(CARGO_TARGET_DIR),target)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
# Where `generate` writes. The drift check points it at a copy.
OUT := .
GENERATED := certs docs manifests src
# More flags for the cargo calls of `build`, `test` and `test-oldest`.
CARGO_FLAGS ?=

IMAGE ?= mcp-gate
TAG ?= $(shell sed -n 's/^appVersion: //p' manifests/chart/Chart.yaml)
BUILDER ?= docker
DIST_URL ?= https://downloads.example.com/mcp-gate

.PHONY: help build dist images demo up down test test-oldest test-model test-images test-librechat test-pods test-websearch bench bench-websearch check check-generated lint generate

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' Makefile

build: ## Build the operator and the CLI; PROFILE=release optimises them
	cargo build --locked --profile $(PROFILE) $(CARGO_FLAGS)

dist: ## Package the plugin and the chart into dist/; DIST_URL is where you will serve that folder
	cargo build --locked --release --bin kubectl-mcp
	tools=$$(tests/stack/tools.sh helm) && PATH="$$tools:$$PATH" \
	  manifests/dist.sh $(or $(CARGO_TARGET_DIR),target)/release/kubectl-mcp dist '$(DIST_URL)'

images: ## Build both images; takes IMAGE, TAG, BUILDER (docker, podman or buildah) and BUILD_FLAGS
	$(BUILDER) build $(BUILD_FLAGS) --target operator --tag $(IMAGE):$(TAG) .
	$(BUILDER) build $(BUILD_FLAGS) --target websearch --tag $(IMAGE)-websearch:$(TAG) .

demo: build ## Show the operator at work on a throwaway control plane
	@tests/stack/demo.sh

up: build ## Start a control plane with the operator in .local/, and leave it running
	@tests/stack/stack.sh up .local
	@echo 'The stack is up; its logs are in .local/logs. To use it:'
	@echo '  export KUBECONFIG="$(CURDIR)/.local/kubeconfig" PATH="$(CURDIR)/.local/bin:$$PATH"'

down: ## Stop that control plane and remove its data
	@tests/stack/stack.sh down .local

test: ## Test the operator and the CLI
	@tests/stack/tools.sh etcd kube-apiserver kubectl helm lua promtool librechat-schema mcp-sdk mcp-servers >/dev/null
	cargo test --locked $(CARGO_FLAGS)

test-oldest: export MCP_GATE_VERSIONS = oldest
test-oldest: ## Test admission, rendering and the chart on Kubernetes 1.30 and Helm 3
	@tests/stack/tools.sh etcd kube-apiserver kubectl helm lua promtool librechat-schema >/dev/null
	cargo test --locked $(CARGO_FLAGS) --test cluster -- admission:: reconciler::rendering:: chart:: cert_manager::

test-model: ## Run 100,000 sequences through the model of rollouts; `test` runs 1,000
	MCP_GATE_SEQUENCES=100000 cargo test --locked $(CARGO_FLAGS) --lib rollout::tests

test-images: ## Test the Dockerfile with buildah, on stand-ins for its base images; needs Linux and root
	tests/images/run.sh

test-librechat: ## Test on a real LibreChat; LIBRECHAT=folder names a checkout that is built
	tests/librechat/run.sh "$(LIBRECHAT)"

test-pods: ## Test the installed chart with real pods; needs root, or a kind cluster
	tests/pods/run.sh

bench: PROFILE = release
bench: ## Measure against the targets; ARGS=--help lists the sections and sizes
	cargo bench --locked --profile $(PROFILE) --bench bench -- $(ARGS)

test-websearch: ## Test mcp-websearch; needs Debian's searx, and downloads 520 MB of models
	cargo test --locked --features websearch --lib websearch::
	cargo test --locked --features websearch --test websearch

WEBSEARCH_VENV = $(or $(MCP_GATE_TOOLS_DIR),.tools)/trafilatura

bench-websearch: ## Measure mcp-websearch's time and memory; PAGES=folder scores its extraction too
	cargo build --locked --release --features websearch --bin mcp-websearch
	node tests/websearch/bench.mjs $(or $(CARGO_TARGET_DIR),target)/release/mcp-websearch \
	  $(or $(MCP_GATE_TOOLS_DIR),.tools)/models
ifdef PAGES
	python3 -m venv $(WEBSEARCH_VENV)
	$(WEBSEARCH_VENV)/bin/pip install --quiet trafilatura==2.4.0 markdown-it-py==4.2.0
	$(WEBSEARCH_VENV)/bin/python tests/websearch/bench_extraction.py "$(PAGES)" \
	  $(or $(CARGO_TARGET_DIR),target)/release/mcp-websearch
endif

check: check-generated lint ## Check that generated files are current, and run the linters

lint: ## Check formatting, imports, lints, types and licenses
	cargo fmt --check
	node tests/imports.mjs src
	cargo clippy --locked -- -D warnings
	cargo clippy --locked --all-targets --all-features -- -D warnings
	cargo clippy --locked --test librechat --test pods --all-features -- -D warnings
	tools=$$(tests/stack/tools.sh shellcheck) && "$$tools/shellcheck" .ci/run $$(find certs manifests tests -name '*.sh')
	tools=$$(tests/stack/tools.sh actionlint shellcheck) && \
	  "$$tools/actionlint" -shellcheck "$$tools/shellcheck" manifests/examples/github-actions.yaml
	tools=$$(tests/stack/tools.sh cargo-deny) && "$$tools/cargo-deny" --locked check licenses sources
	tools=$$(tests/stack/tools.sh mypy) && PYTHONPATH="$$tools/../mypy" python3 -m mypy --strict \
	  --ignore-missing-imports --cache-dir "$$tools/../mypy-cache" $$(find tests -name '*.py')

generate: build ## Refresh the CRDs, the kustomize base, the reference pages and LibreChat's schema
	@# An unchanged file is not touched, since cargo would rebuild.
	@schema=$$(node tests/oracle/config-schema.mjs) && file=$(OUT)/src/librechat/config-schema.json && \
	  { [ "$$schema" = "$$(cat $$file)" ] || printf '%s\n' "$$schema" >$$file; }
	$(STACK_BINARIES)/kubectl-mcp reference crds $(OUT)/manifests/crds
	$(STACK_BINARIES)/kubectl-mcp reference schemas $(OUT)/manifests/schemas
	$(STACK_BINARIES)/kubectl-mcp reference rules >$(OUT)/docs/rules.md
	$(STACK_BINARIES)/kubectl-mcp reference commands >$(OUT)/docs/cli.md
	tools=$$(tests/stack/tools.sh helm) && PATH="$$tools:$$PATH" manifests/generate.sh $(OUT)/manifests
	tools=$$(tests/stack/tools.sh helm) && PATH="$$tools:$$PATH" certs/generate.sh $(OUT)/certs

check-generated:
	@copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && cp -R $(GENERATED) "$$copy" && \
	  $(MAKE) --silent generate OUT="$$copy" && \
	  for folder in $(GENERATED); do diff -ru $$folder "$$copy/$$folder" || \
	    { echo 'Generated files are out of date; run `make generate`.' >&2; exit 1; }; done
