# The tags only trim Fyne; a plain "go build ./cmd/clawx" is correct too.
TAGS    := migrated_fynedo,no_animations,no_emoji
EXE     := $(shell go env GOEXE)
SYSTEM  := $(shell go env GOHOSTOS)
BIN     := $(CURDIR)/bin/clawx$(EXE)
LINTER  := $(CURDIR)/.tools/golangci-lint-2.15.0
PACK    := go run ./cmd/clawx-pack
VERSION := $(shell sed -n 's/^Version = "\(.*\)"/\1/p' FyneApp.toml)
# HOMEPAGE is the address of the repository, for the Help menu. Without UPDATE_FEED and UPDATE_KEY, updates are off.
STAMP   := -s -w -X main.version=$(VERSION) -X main.homepage=$(HOMEPAGE) \
	-X clawx/host/update.feedURL=$(UPDATE_FEED) -X clawx/host/update.publicKey=$(UPDATE_KEY)
# CARRY is the folder with the Node.js and OpenClaw of a full package.
CARRY   :=
PREFIX  := $(HOME)/.local
SCRIPT  := TAGS=$(TAGS) VERSION='$(VERSION)' STAMP='$(STAMP)' HOMEPAGE='$(HOMEPAGE)' CARRY='$(CARRY)'
# The oldest macOS that Node.js 24 runs on.
export MACOSX_DEPLOYMENT_TARGET := 13.5

.PHONY: build run demo test test-short test-long test-installers lint lint-systems bench runtime install uninstall \
	package package-full package-linux package-windows package-darwin carried-runtime checksums notes feed \
	build-packages test-packages bench-packages dist-packages installers-packages

build: build-packages
	go build -tags $(TAGS) -ldflags '$(STAMP)' -o '$(BIN)' ./cmd/clawx

run: build
	'$(BIN)'

demo: build runtime
	CLAWX_BIN='$(BIN)' go run ./test/demo

# Packages under test/ each run a Gateway, so they go one at a time.
test: test-packages test-short build runtime
	CLAWX_BIN='$(BIN)' go test -tags $(TAGS) -race -count=1 -p 1 -timeout 30m ./test/...

test-short: test-packages
	go test -tags $(TAGS) -race -short $$(go list ./... | grep -v /test/)

# Adds the fault campaign and the other tests that take minutes each.
test-long: test-packages build runtime
	CLAWX_BIN='$(BIN)' go test -tags $(TAGS),long -count=1 -p 1 -timeout 90m -v ./test/...

# Installs what is in dist/ in a clean Debian root and under Wine. It needs root.
test-installers: installers-packages package package-full runtime
	VERSION='$(VERSION)' go test -tags installers -count=1 -timeout 90m -v ./test/packages

bench: bench-packages build runtime
	CLAWX_BIN='$(BIN)' go test -tags $(TAGS) -p 1 -timeout 60m -run '^$$' -bench . ./...

lint: build-packages lint-systems
	test -x '$(LINTER)/golangci-lint$(EXE)' || GOBIN='$(LINTER)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	'$(LINTER)/golangci-lint' run --build-tags long,installers
	go vet -tags $(TAGS),long,installers ./...

# Vet has to compile what a package imports, so it gets only those with Windows code that need no C.
lint-systems:
	$(PACK) typecheck darwin
	$(PACK) typecheck windows
	GOOS=windows CGO_ENABLED=0 go vet ./cmd/clawx-console ./gateway/proc ./gateway/install ./host/desktop ./host/local ./host/update

runtime: build
	'$(BIN)' setup

install: build
	@$(SCRIPT) packaging/$(SYSTEM)/install-build.sh '$(PREFIX)'

uninstall:
	@packaging/$(SYSTEM)/install-build.sh '$(PREFIX)' --remove

# Linux builds the Windows installer too.
package: package-$(SYSTEM) $(if $(filter linux,$(SYSTEM)),package-windows)
	@$(MAKE) --no-print-directory checksums

package-full: carried-runtime
	$(MAKE) package-$(SYSTEM) CARRY=.build/runtime
	@$(MAKE) --no-print-directory checksums

package-linux package-darwin: build
package-linux package-darwin package-windows: dist-packages
	$(SCRIPT) packaging/$(@:package-%=%)/package.sh

carried-runtime: .build/runtime/.complete
.build/runtime/.complete: assets/runtime/package-lock.json
	$(PACK) runtime .build/runtime

checksums:
	cd dist && $(if $(filter darwin,$(SYSTEM)),shasum -a 256,sha256sum) clawx-* >SHA256SUMS

# A release's notes are its section of the changelog.
notes:
	@mkdir -p .build
	awk '/^## / { within = $$2 == "$(VERSION)"; next } within' CHANGELOG.md >.build/notes.md
	@grep -q . .build/notes.md || { echo 'CHANGELOG.md has no section "## $(VERSION)"' >&2; exit 1; }

# Needs the private key in CLAWX_RELEASE_KEY. DOWNLOADS is the folder of the packages, if not that of the feed.
feed: notes
	go run ./cmd/clawx-release feed -version '$(VERSION)' -notes .build/notes.md -base '$(DOWNLOADS)' dist

build-packages test-packages bench-packages dist-packages installers-packages:
	@packaging/system-packages.sh $(@:-packages=)
