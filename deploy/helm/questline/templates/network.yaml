{{- if .Values.networkPolicy.enabled }}
{{- $release := dict "matchLabels" (dict "app.kubernetes.io/name" "questline" "app.kubernetes.io/instance" .Release.Name) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "questline.metadata" (dict "root" . "part" "ingress") }}
spec:
  podSelector: {{ toJson $release }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
      from: {{ toJson .Values.networkPolicy.routerFrom }}
    # Workers' and crawlers' metrics.
    - ports: [{ port: 9090 }]
    # The bundled servers are for this release alone. NATS and Redis have no passwords.
    - ports: [{ port: 4222 }, { port: 6379 }, { port: 8333 }]
      from: [{ podSelector: {{ toJson $release }} }]
    - ports: [{ port: 8222 }]
      from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: {{ .Values.networkPolicy.kedaNamespace }} } } }]
{{- end }}
