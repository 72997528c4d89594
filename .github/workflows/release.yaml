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
      - run: scripts/test
  build:
    needs: check
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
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
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: |
          helm package deploy/helm/questline --destination dist
          gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
