# A Skyrim or Fallout string table, exported by xTranslator.
name: bethesda-xtranslator
syntax: xml
recognise: [/SSTXMLRessources]
key: [String/sID]
title: [String/EDID]
text: [String/Source, String/Dest]
