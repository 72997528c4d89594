apiVersion: v2
name: questline
description: Evidence-backed reports from a game's own data, for one title or thousands.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
