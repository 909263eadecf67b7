{{- if .Values.worker.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-worker
spec:
  selector:
    matchLabels: {app: {{ .Release.Name }}-worker}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}-worker}
    spec:
      containers:
        - {name: worker, image: {{ .Values.image | quote }}}
      tolerations: {{ toJson .Values.worker.tolerations }}
      nodeSelector: {{ toJson .Values.worker.nodeSelector }}
{{- end }}
