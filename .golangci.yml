version: "2"
run:
  build-tags: [migrated_fynedo, no_animations, no_emoji]
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocyclo
    - intrange
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    gocyclo:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # The module that the project chose has since moved, and marks every name as deprecated.
      - linters: [staticcheck]
        text: "SA1019: .*(websocket|wsjson)"
formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      module-path: clawx
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
