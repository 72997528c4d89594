# An Application Resource Bundle. An entry whose key starts with @ describes another.
name: flutter-arb
syntax: json
recognise: ["/@*", "@*/description"]
ignore: ["@*"]
