# From the repository's root: docker build -f deploy/Dockerfile -t playhead .

FROM node:22-bookworm-slim AS node

FROM rust:1.95-slim-bookworm AS build
# librdkafka is compiled from source. It carries its own curl, but leaves out OpenID Connect unless it finds Debian's.
RUN apt-get update \
    && apt-get install -y --no-install-recommends g++ libcurl4-openssl-dev libssl-dev make pkg-config zlib1g-dev \
    && rm -rf /var/lib/apt/lists/*
# For the viewer, which Cargo builds into the binary.
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /src
COPY . .
# Cargo goes by file times, and the cache may hold a later build of other sources.
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/src/target,sharing=locked \
    find crates proto services src web -type f -exec touch {} + \
    && PLAYHEAD_BUILD_VIEWER=yes cargo build --release --locked --package playhead --bin playhead \
    && cp target/release/playhead /usr/local/bin/playhead

FROM debian:bookworm-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libssl3 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 playhead \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/playhead --shell /usr/sbin/nologin playhead \
    && install -d /etc/playhead \
    && install -d -o playhead -g playhead -m 0700 /var/lib/playhead /etc/playhead/keys /etc/playhead/keys-without-raw
COPY --from=build /usr/local/bin/playhead /usr/local/bin/playhead
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV PLAYHEAD_DATA=/var/lib/playhead PLAYHEAD_LISTEN=0.0.0.0:7420
VOLUME /var/lib/playhead
EXPOSE 7420
ENTRYPOINT ["playhead"]
CMD ["serve"]
