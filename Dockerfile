# `make images` builds the targets operator and websearch.

# The same Debian as the runtime's, so that the binaries find the C library they were linked with.
FROM docker.io/library/rust:1.95-trixie AS source
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY src src

FROM source AS build-operator
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/source/target,sharing=locked \
    cargo build --release --locked --bin mcp-webhook --bin mcp-reconciler \
    && install -D -t /out target/release/mcp-webhook target/release/mcp-reconciler

FROM source AS build-websearch
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/source/target,sharing=locked \
    cargo build --release --locked --features websearch --bin mcp-websearch \
    && install -D -t /out target/release/mcp-websearch
# A mirror of the Hugging Face hub, if the build cannot reach the hub itself.
ARG HF_ENDPOINT
RUN /out/mcp-websearch download-models --model-dir /models && chmod -R a+rX /models

FROM gcr.io/distroless/cc-debian13:nonroot AS runtime
LABEL org.opencontainers.image.licenses=Apache-2.0
USER 65532:65532

FROM runtime AS websearch
COPY --from=build-websearch /models /usr/share/mcp-websearch/models
COPY --from=build-websearch /out /usr/local/bin
ENV MCP_GATE_MODEL_DIR=/usr/share/mcp-websearch/models
ENTRYPOINT ["mcp-websearch"]

# Last, so that it is the default target. The chart names one of the two as each pod's command.
FROM runtime AS operator
COPY --from=build-operator /out /usr/local/bin
CMD ["mcp-webhook", "--help"]
