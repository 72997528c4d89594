{{- if not .Values.nats.url }}
{{- if gt (int .Values.nats.replicas) 1 }}{{ fail "the bundled NATS is one node; set nats.url for more replicas" }}{{ end }}
{{- $command := list "nats-server" "--jetstream" "--store_dir" "/data" "--port" "4222" "--http_port" "8222" }}
{{- $probe := dict "httpGet" (dict "path" "/healthz" "port" 8222) }}
---
{{ include "questline.server" (dict "root" . "part" "nats" "server" .Values.nats "command" $command "ports" (dict "client" 4222 "monitor" 8222) "probe" $probe) }}
{{- end }}
{{- if not .Values.redis.url }}
{{- $command := list "redis-server" "--dir" "/data" "--port" "6379" "--protected-mode" "no" "--appendonly" "yes" "--appendfsync" .Values.redis.appendfsync "--maxmemory-policy" "noeviction" }}
{{- with dig "limits" "memory" "" (.Values.redis.resources | default dict) }}
{{- $percent := int $.Values.redis.maxMemoryPercent }}
{{- if or (lt $percent 1) (gt $percent 90) }}{{ fail "redis.maxMemoryPercent must be from 1 to 90" }}{{ end }}
{{- $command = concat $command (list "--maxmemory" (div (mul (include "questline.bytes" .) $percent) 100 | toString)) }}
{{- end }}
{{- $probe := dict "exec" (dict "command" (list "redis-cli" "-e" "ping")) }}
---
{{ include "questline.server" (dict "root" . "part" "redis" "server" .Values.redis "command" $command "ports" (dict "client" 6379) "probe" $probe) }}
{{- end }}
{{- if eq (include "questline.blobStore" .) "bundled" }}
{{- /* Only the S3 gateway asks for a key, so the other parts listen on loopback. */}}
{{- $command := list "weed" "server" "-dir=/data" "-ip=127.0.0.1" "-ip.bind=127.0.0.1" "-master.telemetry=false" "-master.volumeSizeLimitMB=256" "-volume.max=0" }}
{{- $command = concat $command (list "-s3" "-s3.ip.bind=0.0.0.0" "-s3.port=8333" "-s3.port.iceberg=0") }}
{{- $key := dict "name" (printf "%s-settings" (include "questline.name" .)) "key" "QUESTLINE_S3_SECRET_ACCESS_KEY" }}
{{- $env := list (dict "name" "AWS_ACCESS_KEY_ID" "value" "questline") (dict "name" "AWS_SECRET_ACCESS_KEY" "valueFrom" (dict "secretKeyRef" $key)) }}
{{- /* The pod has not started until its bucket exists. */}}
{{- $makeBucket := "ask() { echo $1 | weed shell -master=127.0.0.1:9333; }; ask s3.bucket.list | grep -qw questline || { ask 's3.bucket.create -name=questline'; false; }" }}
{{- $startup := dict "exec" (dict "command" (list "sh" "-c" $makeBucket)) "periodSeconds" 3 "timeoutSeconds" 20 "failureThreshold" 100 }}
{{- $probe := dict "httpGet" (dict "path" "/healthz" "port" 8333) }}
---
{{ include "questline.server" (dict "root" . "part" "s3" "server" .Values.seaweedfs "command" $command "env" $env "ports" (dict "s3" 8333) "startup" $startup "probe" $probe) }}
{{- end }}
