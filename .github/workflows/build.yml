# Tests and packages every push on the three systems. A tag such as v1.2.0 also publishes a release.
# docs/install.md lists the variables and secrets, all of which are optional.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  GOFLAGS: -trimpath
  HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
  UPDATE_FEED: ${{ github.server_url }}/${{ github.repository }}/releases/download/updates
  UPDATE_KEY: ${{ vars.UPDATE_KEY }}

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    env:
      GOFLAGS: ""
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: .ci/run

  windows:
    runs-on: windows-2025
    env:
      GOFLAGS: -tags=migrated_fynedo,no_animations,no_emoji
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: go build ./cmd/clawx
      - run: go list ./... | grep -v /test/ | xargs go test -short
      # OpenClaw has native modules, so the full installer's runtime is installed here.
      - run: go run ./cmd/clawx-pack runtime .build/runtime && tar -C .build -czf windows-runtime.tar.gz runtime
      - uses: actions/upload-artifact@v4
        with: {name: windows-runtime, path: windows-runtime.tar.gz, compression-level: 0, retention-days: 1}

  # Debian 12's C library is the oldest that the packages are meant for.
  package-linux-and-windows:
    needs: windows
    runs-on: ubuntu-24.04
    container:
      image: golang:1.26-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: make test-installers
      - uses: actions/download-artifact@v4
        with: {name: windows-runtime, path: .build/windows}
      - run: tar -C .build/windows -xf .build/windows/windows-runtime.tar.gz
      - run: make package-windows CARRY=.build/windows/runtime
      - uses: actions/upload-artifact@v4
        with: {name: dist-linux-and-windows, path: dist/clawx-*, compression-level: 0, retention-days: 7}

  macos:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: make test-short GOFLAGS=
      - name: Prepare signing and notarisation
        if: github.ref_type == 'tag' && vars.MACOS_IDENTITY != ''
        env:
          IDENTITY: ${{ vars.MACOS_IDENTITY }}
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security list-keychains -d user -s "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          xcrun notarytool store-credentials clawx --keychain "$keychain" \
            --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_PASSWORD"
          printf '%s\n' "MACOS_IDENTITY=$IDENTITY" MACOS_NOTARY_PROFILE=clawx "MACOS_NOTARY_KEYCHAIN=$keychain" >>"$GITHUB_ENV"
      - run: make package package-full
      - uses: actions/upload-artifact@v4
        with: {name: "dist-${{ matrix.runner }}", path: dist/clawx-*, compression-level: 0, retention-days: 7}

  release:
    if: github.ref_type == 'tag'
    needs: [test-linux, package-linux-and-windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - uses: actions/download-artifact@v4
        with: {pattern: dist-*, path: dist, merge-multiple: true}
      - name: Check the tag against FyneApp.toml
        run: test -f "dist/clawx-${TAG#v}-linux-amd64.deb"
      - run: make checksums notes
      - name: Publish the packages
        run: gh release create "$TAG" dist/* --verify-tag --notes-file .build/notes.md --prerelease="${{ contains(github.ref_name, '-') }}"
      # The feed goes last, so that no app hears of a package that it cannot download.
      - name: Publish the update feed
        if: vars.UPDATE_KEY != ''
        env:
          CLAWX_RELEASE_KEY: ${{ secrets.CLAWX_RELEASE_KEY }}
        run: |
          make feed DOWNLOADS="$HOMEPAGE/releases/download/$TAG"
          gh release view updates >/dev/null 2>&1 || gh release create updates --prerelease --title 'Update feed' --notes 'The app reads these files.'
          gh release upload updates dist/*.json --clobber
