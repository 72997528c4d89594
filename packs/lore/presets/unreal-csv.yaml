# An Unreal Engine string table. Every further column is metadata.
name: unreal-csv
syntax: table
recognise: [Key, SourceString]
key: [Key]
speaker: [Speaker]
text: [SourceString]
