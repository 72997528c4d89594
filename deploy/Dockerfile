# From the repository's root: docker build --file deploy/Dockerfile --tag questline .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package questline \
    && strip target/release/questline \
    && mkdir -p /image/data

# The binary needs only the C library and certificates.
FROM busybox:1.37-glibc
COPY --from=build /usr/lib/*-linux-gnu/libgcc_s.so.1 /lib/
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /image/data /data
COPY --from=build --chown=65532:65532 /image/data /blobs
COPY --from=build /source/config/sources.yaml /etc/questline/sources.yaml
COPY --from=build /source/target/release/questline /usr/local/bin/questline
ENV QUESTLINE_DATA_DIR=/data
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["questline"]
CMD ["--help"]
