# An Android strings.xml.
name: android
syntax: xml
recognise: [/resources, "string*/name"]
ignore: [color, dimen, style, integer, bool, declare-styleable, "*/description"]
