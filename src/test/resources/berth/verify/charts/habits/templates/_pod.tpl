{{- define "object" }}
---
apiVersion: {{ eq .kind "Job" | ternary "batch/v1" "apps/v1" }}
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  labels: {component: {{ .component | default .name }}}
  {{- with .hook }}
  annotations: {helm.sh/hook: {{ . }}}
  {{- end }}
spec:
  template:
    {{- with .checksum }}
    metadata: {annotations: {checksum/config: {{ . }}}}
    {{- end }}
    spec:
      containers: [{name: main, image: example}]
      {{- range $field, $value := .pod }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
{{- end }}
