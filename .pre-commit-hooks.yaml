- id: berth-check
  name: berth check
  description: Fails on a wrong policy, or on overlays that are out of date. Needs Java and Maven.
  entry: bin/berth check
  language: script
  # A base can be made of any file, and removing one matters too.
  pass_filenames: false
  always_run: true
- id: berth-check-installed
  name: berth check
  description: The same check, by the berth on PATH.
  entry: berth check
  language: system
  pass_filenames: false
  always_run: true
