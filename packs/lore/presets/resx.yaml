# A .NET resource file. An entry with a type holds a picture or an object.
name: resx
syntax: xml
recognise: [/root, root/data, data/value]
title: [data/name]
text: [data/value]
skip_when:
  type: ["System.*"]
  mimetype: ["*"]
