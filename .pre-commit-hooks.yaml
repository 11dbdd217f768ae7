# The hooks take every name that a transcript may have, and --only-transcripts passes over a README or a word list.
- id: conventions-check
  name: conventions check
  description: Refuse transcripts that break their convention.
  entry: conventions check --only-transcripts
  language: python
  files: &transcripts >-
    (?ix)(
    (^|/)(text|stm|ctm|segments|utt2spk|spk2gender|reco2file_and_channel)
    |trans\.text|(?<![a-z])word\.text
    |\.(trn|stm|ctm|textgrid|eaf|txt|ref|hyp|snr|csv|tsv|json|jsonl|ndjson)
    |\.(cha|srt|vtt|trs|nlp|lab|sbv)
    )(\.gz)?$
  # A transcript and its word file must reach the same process.
  require_serial: true
  # Or a pass would hide the notes on what was not checked.
  verbose: true

- id: conventions-fix
  name: conventions fix
  description: Apply the safe fixes, and refuse transcripts that still break their convention.
  entry: conventions check --only-transcripts --fix
  language: python
  files: *transcripts
  require_serial: true
  verbose: true
