# A stand-in for Dask Gateway's chart: the values reach the gateway as JSON inside Python.
apiVersion: v1
kind: ConfigMap
metadata: {name: api-dask}
data:
  dask_gateway_config.py: |-
    import json
    _PROPERTIES = json.loads({{ dict "gateway" (omit .Values.gateway "extraConfig") | toJson | quote }})
    if not _PROPERTIES:
        raise ValueError("Unknown authenticator type")
    {{- .Values.gateway.extraConfig | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api-dask}
spec:
  template:
    spec:
      tolerations: {{ toJson .Values.gateway.tolerations }}
      nodeSelector: {{ toJson .Values.gateway.nodeSelector }}
      volumes: [{name: config, configMap: {name: api-dask}}]
      containers:
        - name: gateway
          image: example
          args: [dask-gateway-server, --config, /etc/dask-gateway/dask_gateway_config.py]
          volumeMounts: [{name: config, mountPath: /etc/dask-gateway/}]
