version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, wastedassign]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: error-return
        - name: error-strings
        - name: context-as-argument
        - name: receiver-naming
        - name: unreachable-code
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: internal/(lexicon|value|noise|layout|health)/.*_test\.go # phrases in many languages
        linters: [misspell]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
