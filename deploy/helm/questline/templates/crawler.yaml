{{- with .Values.crawler }}
{{- if .enabled }}
{{- $args := list "crawler" "--sources" "/etc/questline/sources.yaml" }}
{{- $part := dict "root" $ "part" "crawler" "args" $args "port" 9090 "drain" 5 "replicas" .replicas "resources" .resources "sources" .sources "claim" .corpusClaim }}
{{ include "questline.deployment" $part }}
{{- if .sources }}
---
apiVersion: v1
kind: ConfigMap
{{ include "questline.metadata" $part }}
data:
  sources.yaml: {{ dict "sources" .sources | toJson | quote }}
{{- end }}
{{- end }}
{{- end }}
