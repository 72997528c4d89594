{{- $part := dict "root" . "part" "router" "args" (list "router") "port" 8080 "drain" 10 "replicas" .Values.router.replicas "resources" .Values.router.resources }}
{{- $variables := dict }}
{{- $secretVariables := dict }}
{{- $volumes := .Values.router.extraVolumes }}
{{- $mounts := .Values.router.extraVolumeMounts }}
{{- with .Values.auth.tokens }}
{{- if .secret }}
{{- $_ := set $variables "QUESTLINE_TOKENS_FILE" (printf "/etc/questline-tokens/%s" .key) }}
{{- $volumes = append $volumes (dict "name" "tokens" "secret" (dict "secretName" .secret)) }}
{{- $mounts = append $mounts (dict "name" "tokens" "mountPath" "/etc/questline-tokens" "readOnly" true) }}
{{- end }}
{{- end }}
{{- with .Values.titles }}
{{- if .publicUrl }}{{ $_ := set $variables "QUESTLINE_TITLES_PUBLIC_URL" .publicUrl }}{{ end }}
{{- if .sources }}{{ $_ := set $variables "QUESTLINE_TITLES_SOURCES" (join "," .sources) }}{{ end }}
{{- if .webhook.secret }}{{ $_ := set $secretVariables "QUESTLINE_TITLES_WEBHOOK" .webhook }}{{ end }}
{{- end }}
{{- $part = merge $part (dict "usesBlobs" true "variables" $variables "secretVariables" $secretVariables "volumes" $volumes "mounts" $mounts) }}
{{ include "questline.deployment" $part }}
---
apiVersion: v1
kind: Service
{{ include "questline.metadata" $part }}
spec:
  selector: {{- include "questline.labels" $part | nindent 4 }}
  ports: [{ name: http, port: 8080, targetPort: http }]
