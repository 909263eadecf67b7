apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  replicas: {{ .Values.web.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}-web}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}-web}
    spec:
      containers:
        - {name: web, image: {{ .Values.image | quote }}}
      tolerations: {{ toJson .Values.web.tolerations }}
      nodeSelector: {{ toJson .Values.web.nodeSelector }}
