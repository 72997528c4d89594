{{- define "questline.name" -}}
{{ ternary .Release.Name (printf "%s-questline" .Release.Name) (contains "questline" .Release.Name) | trunc 40 | trimSuffix "-" }}
{{- end }}

{{/* Each of the rest takes a dict with `root` and `part`. */}}
{{- define "questline.labels" -}}
app.kubernetes.io/name: questline
app.kubernetes.io/instance: {{ .root.Release.Name }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "questline.metadata" -}}
metadata:
  name: {{ include "questline.name" .root }}-{{ .part }}
  labels: {{- include "questline.labels" . | nindent 4 }}
{{- end }}

{{- define "questline.podSecurity" -}}
automountServiceAccountToken: false
# Kubernetes would otherwise set variables that start with QUESTLINE_.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "questline.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* Also takes `args`, `port`, `resources`, `drain` and, unless it is autoscaled, `replicas`. */}}
{{- define "questline.deployment" -}}
{{- $values := .root.Values -}}
{{- $name := include "questline.name" .root -}}
apiVersion: apps/v1
kind: Deployment
{{ include "questline.metadata" . }}
spec:
  {{- if hasKey . "replicas" }}
  replicas: {{ .replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "questline.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "questline.labels" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ .port | quote }}
        checksum/settings: {{ list $values.auth $values.secretEnv $values.nats.url $values.redis.url .sources | toJson | sha256sum }}
    spec:
      {{- include "questline.podSecurity" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ add .drain 10 }}
      imagePullSecrets: {{ toJson $values.image.pullSecrets }}
      containers:
        - name: questline
          image: {{ $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          args: {{ concat .args (list "--listen" (printf "0.0.0.0:%v" .port)) | toJson }}
          envFrom:
            - secretRef: { name: {{ $name }}-settings }
            {{- with $values.auth.existingSecret }}
            - secretRef: { name: {{ . }} }
            {{- end }}
          env:
            {{- $own := dict "QUESTLINE_WORKER_DRAIN_SECONDS" .drain "QUESTLINE_NATS_REPLICAS" $values.nats.replicas "QUESTLINE_REDIS_REQUIRE_DURABLE" true }}
            {{- range $variable, $value := mergeOverwrite $own $values.env }}
            - { name: {{ $variable }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }} }
            {{- end }}
          ports: [{ name: http, containerPort: {{ .port }} }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 30 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 5, timeoutSeconds: 5 }
          resources: {{ toJson .resources }}
          {{- include "questline.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - { name: scratch, mountPath: /tmp }
            - { name: data, mountPath: /data }
            {{- if .sources }}
            - { name: sources, mountPath: /etc/questline }
            {{- end }}
      volumes:
        - { name: scratch, emptyDir: {} }
        {{- if .claim }}
        - { name: data, persistentVolumeClaim: { claimName: {{ .claim }} } }
        {{- else }}
        - { name: data, emptyDir: {} }
        {{- end }}
        {{- if .sources }}
        - { name: sources, configMap: { name: {{ $name }}-crawler } }
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "questline.metadata" . }}
spec:
  maxUnavailable: {{ eq .part "router" | ternary 1 "25%" }}
  selector:
    matchLabels: {{- include "questline.labels" . | nindent 6 }}
{{- end }}

{{/* A bundled server. Also takes `server` (its values), `command`, `ports` and `probe`. */}}
{{- define "questline.server" -}}
apiVersion: v1
kind: Service
{{ include "questline.metadata" . }}
spec:
  clusterIP: None
  selector: {{- include "questline.labels" . | nindent 4 }}
  ports:
    {{- range $name, $port := .ports }}
    - { name: {{ $name }}, port: {{ $port }} }
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "questline.metadata" . }}
spec:
  serviceName: {{ include "questline.name" .root }}-{{ .part }}
  selector:
    matchLabels: {{- include "questline.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "questline.labels" . | nindent 8 }}
    spec:
      {{- include "questline.podSecurity" . | nindent 6 }}
      containers:
        - name: {{ .part }}
          image: {{ .server.image }}
          command: {{ toJson .command }}
          readinessProbe: {{ toJson .probe }}
          resources: {{ toJson .server.resources }}
          {{- include "questline.containerSecurity" . | nindent 10 }}
          volumeMounts: [{ name: data, mountPath: /data }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .root.Values.storageClass }}
        storageClassName: {{ . }}
        {{- end }}
        resources: { requests: { storage: {{ .server.storage }} } }
{{- end }}
