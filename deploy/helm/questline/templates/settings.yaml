{{- $name := include "questline.name" . }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (printf "%s-settings" $name) | dig "data" dict }}
apiVersion: v1
kind: Secret
{{ include "questline.metadata" (dict "root" . "part" "settings") }}
stringData:
  QUESTLINE_NATS_URL: {{ .Values.nats.url | default (printf "nats://%s-nats:4222" $name) | quote }}
  QUESTLINE_REDIS_URL: {{ .Values.redis.url | default (printf "redis://%s-redis:6379" $name) | quote }}
  {{- if not .Values.auth.existingSecret }}
  QUESTLINE_TOKEN: {{ coalesce .Values.auth.token (get $kept "QUESTLINE_TOKEN" | b64dec) (randAlphaNum 32) | quote }}
  {{- end }}
  {{- if and (eq (include "questline.blobStore" .) "bundled") (not .Values.secretEnv.QUESTLINE_S3_SECRET_ACCESS_KEY) }}
  QUESTLINE_S3_SECRET_ACCESS_KEY: {{ coalesce .Values.seaweedfs.secretKey (get $kept "QUESTLINE_S3_SECRET_ACCESS_KEY" | b64dec) (randAlphaNum 40) | quote }}
  {{- end }}
  {{- range $variable, $value := .Values.secretEnv }}
  {{ $variable }}: {{ $value | quote }}
  {{- end }}
