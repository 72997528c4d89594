# A table of Unity's Localization package. Each locale's column is named like English(en).
name: unity-csv
syntax: table
recognise: [Key, Id, "*(*)"]
key: [Key]
text: ["*(*)"]
ignore: ["*Comments"]
