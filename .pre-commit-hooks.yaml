# Only names that are surely transcripts. For .txt, .csv or .jsonl files, set `files` in your own configuration.
- id: conventions-check
  name: conventions check
  description: Refuse transcripts that break their convention.
  entry: conventions check
  language: python
  files: &transcripts '(?i)((^|/)(text|stm|ctm)|trans\.text|(?<![a-z])word\.text|\.trans\.txt|\.(trn|stm|ctm|textgrid|eaf))(\.gz)?$'
  # A transcript and its word file must reach the same process.
  require_serial: true

- id: conventions-fix
  name: conventions fix
  description: Apply the safe fixes, and refuse transcripts that still break their convention.
  entry: conventions check --fix
  language: python
  files: *transcripts
  require_serial: true
