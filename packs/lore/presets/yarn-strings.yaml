# The string table that Yarn Spinner exports.
name: yarn-strings
syntax: table
recognise: [id, text, node, lineNumber]
key: [id]
scene: [node]
text: [text]
