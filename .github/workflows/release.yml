# A tag such as v0.1.0 makes a draft release. With the repository variable PUBLISH_TO_NPM set to true and the secret
# NPM_TOKEN, it also publishes the packages there, and likewise with PUBLISH_TO_NUGET and NUGET_API_KEY. Then
# `mcp-publisher publish`, beside the release's server.json, lists them in the MCP registry.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The registry accepts a server only under its owner's name, and only if the npm package states that name too.
  MCP_NAME: io.github.${{ github.repository_owner }}/sharpscope
  REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64, runner: windows-2025 }
          - { platform: win32-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./host-wasm/npm/package.json").version')"
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Install a clang that targets WebAssembly
        if: runner.os == 'macOS'
        run: brew install llvm@19 && echo "$(brew --prefix llvm@19)/bin" >> "$GITHUB_PATH"
      - name: Name the owner in the packages
        working-directory: host-wasm/npm
        run: |
          npm pkg set "mcpName=$MCP_NAME" repository.type=git "repository.url=git+$REPOSITORY_URL.git"
          named=$(jq '.name = env.MCP_NAME | .repository = {url: env.REPOSITORY_URL, source: "github"}' server.json)
          echo "$named" > server.json
      - run: cargo xtask dist
      - name: Build for old versions of glibc, and for musl
        if: runner.os == 'Linux'
        run: |
          if [ "$PLATFORM" = linux-x64 ]; then profiled=(--pgo); else profiled=(); fi
          cargo xtask dist --platform "$PLATFORM" "${profiled[@]}"
          cargo xtask dist --platform "$PLATFORM-musl"
          cp "dist/$PLATFORM/sharpscope" dist/
          "dist/$PLATFORM-musl/sharpscope" doctor --sandbox --workspace examples/shop
      - name: Ask each host one question
        run: |
          ask() { "$@" call list_classes_in_namespace --workspace examples/shop | grep CheckoutService; }
          ask dist/sharpscope
          ask dist/sharpscope --sandbox
          SHARPSCOPE_HOST=wasm ask node host-wasm/npm/lib/cli/main.js
      - name: Collect the files
        run: |
          mkdir release
          program=sharpscope
          if [ "$RUNNER_OS" = Windows ]; then program=sharpscope.exe; fi
          cp LICENSE dist/
          tar -czf "release/sharpscope-$PLATFORM.tar.gz" -C dist "$program" LICENSE
          if [ "$RUNNER_OS" = Linux ]; then
            tar -czf "release/sharpscope-$PLATFORM-musl.tar.gz" LICENSE -C "dist/$PLATFORM-musl" sharpscope
          fi
          cp dist/sharpscope-"$PLATFORM"-*.tgz dist/sharpscope.[a-z]*.nupkg release/
      - name: Collect the files that are the same on every platform
        if: matrix.platform == 'linux-x64'
        run: |
          cp dist/sharpscope-[0-9]*.tgz dist/sharpscope.[0-9]*.nupkg dist/sharpscope-guest*.wasm release/
          cp host-wasm/npm/server.json release/
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: release/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: dist
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- sharpscope* server.json > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
      - name: Publish to npm
        if: vars.PUBLISH_TO_NPM == 'true'
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        # The platform packages go first, so that the main one never names a package that is missing.
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for package in sharpscope-[a-z]*.tgz sharpscope-[0-9]*.tgz; do npm publish "./$package"; done
      - name: Publish to NuGet
        if: vars.PUBLISH_TO_NUGET == 'true'
        env:
          NUGET_API_KEY: ${{ secrets.NUGET_API_KEY }}
        run: |
          for package in sharpscope.[a-z]*.nupkg sharpscope.[0-9]*.nupkg; do
            dotnet nuget push "$package" --source nuget.org --api-key "$NUGET_API_KEY"
          done
