# XLIFF 1.2 and 2.
name: xliff
syntax: xml
recognise: [/xliff]
key: [trans-unit/id, unit/id]
text: [source, target]
ignore: [alt-trans, matches, header]
