{{- $part := dict "root" . "part" "router" "args" (list "router") "port" 8080 "drain" 10 "replicas" .Values.router.replicas "resources" .Values.router.resources }}
{{ include "questline.deployment" $part }}
---
apiVersion: v1
kind: Service
{{ include "questline.metadata" $part }}
spec:
  selector: {{- include "questline.labels" $part | nindent 4 }}
  ports: [{ name: http, port: 8080, targetPort: http }]
