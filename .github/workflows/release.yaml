name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
      - uses: dtolnay/rust-toolchain@1.95.0
      # scripts/get-servers builds a pinned nats-server with it.
      - uses: actions/setup-go@v5
        with: { go-version: stable, cache: false }
      - run: scripts/test
  build:
    needs: check
    strategy:
      matrix:
        # The container's older C library lets the binary run on older systems.
        include:
          - { os: ubuntu-24.04, container: "ubuntu:22.04" }
          - { os: ubuntu-24.04-arm, container: "ubuntu:22.04" }
          - { os: macos-15, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - if: matrix.container
        run: apt-get update && apt-get install --yes build-essential ca-certificates curl
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: |
          cargo build --release --locked --package questline
          cp target/release/questline packs/lore-ciphers/data/NOTICE .
          tar -czf "questline-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" questline LICENSE NOTICE
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.os }}", path: "*.tar.gz" }
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}"
          version="${GITHUB_REF_NAME#v}"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker build --file deploy/Dockerfile --tag "$image:$version" .
          docker push "$image:$version"
          sed -i "s|^  repository: questline.*|  repository: $image|" deploy/helm/questline/values.yaml
          helm package deploy/helm/questline --version "$version" --app-version "$version" --destination dist
          gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
