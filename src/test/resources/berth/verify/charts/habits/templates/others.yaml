{{- /* Falls back on the global values. */}}
{{- $pod := dict "tolerations" (.Values.webhook.tolerations | default .Values.global.tolerations) "nodeSelector" .Values.webhook.nodeSelector "affinity" .Values.webhook.affinity }}
{{- include "object" (dict "kind" "Deployment" "name" "webhook" "pod" $pod) }}

{{- /* Two pods share values that no default shows. */}}
{{- with dict "tolerations" .Values.agent.tolerations "nodeSelector" .Values.agent.nodeSelector "affinity" .Values.agent.affinity }}
{{- include "object" (dict "kind" "DaemonSet" "name" "agent" "pod" .) }}
{{- include "object" (dict "kind" "Job" "name" (print "setup-" (randAlphaNum 8 | lower)) "component" "setup" "hook" "pre-install" "pod" .) }}
{{- end }}

{{- /* A controller gives its own values, and others, to the pods that it starts. */}}
{{- if .Values.runner.enabled }}
{{- include "object" (dict "kind" "Deployment" "name" "runner" "pod" (pick .Values.runner "tolerations" "nodeSelector")) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: runner}
data:
  helpers: {{ toJson .Values.runner.tolerations | quote }}
  jobs: {{ toJson .Values.jobs.tolerations | quote }}
{{- end }}

{{- /* No value reaches it. */}}
{{- if .Values.cleanup.enabled }}
{{- include "object" (dict "kind" "Job" "name" "cleanup" "hook" "post-delete" "pod" dict) }}
{{- end }}

{{- /* The user names these, and no text of the chart has their paths. */}}
{{- range $name, $component := .Values.components }}
{{- $pod := dict }}
{{- range list "tolerations" "nodeSelector" "affinity" }}{{ $_ := set $pod . (dig "pod" . nil $component) }}{{ end }}
{{- include "object" (dict "kind" "Deployment" "name" (print "app-" $name) "component" $name "pod" $pod) }}
{{- end }}

{{- range .Values.workers }}
{{- include "object" (dict "kind" "Deployment" "name" .name "pod" (pick . "tolerations")) }}
{{- end }}

{{- if .Capabilities.APIVersions.Has "metrics.example.com/v1/Scraper" }}
{{- include "object" (dict "kind" "Deployment" "name" "exporter" "pod" dict) }}
{{- end }}
{{- if semverCompare "<1.30-0" .Capabilities.KubeVersion.Version }}
{{- include "object" (dict "kind" "Deployment" "name" "legacy" "pod" dict) }}
{{- end }}

{{- include "object" (dict "kind" "Job" "name" "smoke" "hook" "test" "pod" dict) }}
