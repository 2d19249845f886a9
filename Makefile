# The tags only trim Fyne; a plain "go build ./cmd/clawx" is correct too.
TAGS    := migrated_fynedo,no_animations,no_emoji
EXE     := $(shell go env GOEXE)
BIN     := $(CURDIR)/bin/clawx$(EXE)
LINTER  := $(CURDIR)/.tools/golangci-lint-2.15.0
# HOMEPAGE is the address of the repository, for the Help menu.
LDFLAGS := -s -w -X main.homepage=$(HOMEPAGE)

.PHONY: build run demo test test-short test-long lint bench build-packages test-packages runtime

build: build-packages
	go build -tags $(TAGS) -ldflags '$(LDFLAGS)' -o '$(BIN)' ./cmd/clawx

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

bench: test-packages build runtime
	CLAWX_BIN='$(BIN)' go test -tags $(TAGS) -p 1 -timeout 60m -run '^$$' -bench . ./...

lint: build-packages
	test -x '$(LINTER)/golangci-lint$(EXE)' || GOBIN='$(LINTER)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	'$(LINTER)/golangci-lint' run --build-tags long
	go vet -tags $(TAGS),long ./...

runtime: build
	'$(BIN)' setup

build-packages test-packages:
	@packaging/system-packages.sh $(@:-packages=)
