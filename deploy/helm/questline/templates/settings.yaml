{{- $name := include "questline.name" . }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (printf "%s-settings" $name) | dig "data" "QUESTLINE_TOKEN" "" | b64dec }}
apiVersion: v1
kind: Secret
{{ include "questline.metadata" (dict "root" . "part" "settings") }}
stringData:
  QUESTLINE_NATS_URL: {{ .Values.nats.url | default (printf "nats://%s-nats:4222" $name) | quote }}
  QUESTLINE_REDIS_URL: {{ .Values.redis.url | default (printf "redis://%s-redis:6379" $name) | quote }}
  {{- if not .Values.auth.existingSecret }}
  QUESTLINE_TOKEN: {{ coalesce .Values.auth.token $kept (randAlphaNum 32) | quote }}
  {{- end }}
  {{- range $variable, $value := .Values.secretEnv }}
  {{ $variable }}: {{ $value | quote }}
  {{- end }}
