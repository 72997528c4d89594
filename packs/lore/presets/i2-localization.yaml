# A table of I2 Localization for Unity.
name: i2-localization
syntax: table
recognise: [Key, Type, "Desc*", "English*"]
ignore: [Type, "Desc*"]
