# An Xcode string catalog (.xcstrings).
name: apple-string-catalog
syntax: json
recognise: [/sourceLanguage, /strings, stringUnit/value]
text: [stringUnit/value]
skip_when:
  extractionState: [stale]
