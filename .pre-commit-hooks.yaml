# Each run analyses the whole project, so one run takes all the names. A pattern picks the files because pre-commit
# has no type for .mts and .cts.
- id: stallcheck
  name: stallcheck
  description: Finds code that blocks an event loop. Builds itself on first use.
  language: script
  entry: tools/run --no-install check --force-exclude
  files: &sources \.([cm]?[jt]s|[jt]sx|[ch]|cc|hh|[ch]pp|[ch]xx)$
  require_serial: true

- id: stallcheck-system
  name: stallcheck
  description: Finds code that blocks an event loop, with the stallcheck on PATH.
  language: system
  entry: stallcheck check --force-exclude
  files: *sources
  require_serial: true
