# A Qt Linguist translation file (.ts).
name: qt-linguist
syntax: xml
recognise: [/TS]
key: [message/id]
title: [context/name]
text: [source, translation, numerusform, lengthvariant]
skip_when:
  translation/type: [obsolete, vanished]
