# A stand-in for BinderHub's two charts.
apiVersion: v1
kind: Secret
metadata: {name: binder}
stringData:
  {{ ternary "chart-config.yaml" "values.yaml" .Values.service }}: {{ pick .Values "config" "extraConfig" "imageBuilderType" | toYaml | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: binder}
spec:
  template:
    spec:
      volumes: [{name: config, secret: {secretName: binder}}]
      containers:
        - name: binder
          image: example
          volumeMounts:
            - {name: config, mountPath: /etc/binderhub/{{ ternary "mounted-secret" "config" .Values.service }}/}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: engine}
spec:
  template:
    {{- if .Values.service }}
    metadata:
      labels: {app.kubernetes.io/name: binderhub-service, app.kubernetes.io/component: docker-api}
    {{- else }}
    metadata:
      labels: {app: binder, component: image-builder}
    {{- end }}
    spec:
      tolerations: {{ toJson .Values.engine.tolerations }}
      nodeSelector: {{ ternary .Values.engine.nodeSelector .Values.config.BinderHub.build_node_selector .Values.service | toJson }}
      containers: [{name: engine, image: example}]
