# A string table asset of Unity's Localization package.
name: unity-asset
syntax: json
recognise: [m_TableData/m_Localized]
key: [m_TableData/m_Id]
text: [m_Localized]
