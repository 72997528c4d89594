# An Unreal Engine localisation archive or manifest.
name: unreal-archive
syntax: json
recognise: [/FormatVersion, Source/Text]
key: [Children/Key]
text: [Source/Text, Translation/Text]
ignore: [MetaData]
