apiVersion: 1
providers:
  - { name: Questline, type: file, options: { path: /var/lib/questline } }
