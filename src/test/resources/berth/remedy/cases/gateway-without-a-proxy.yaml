covers: [Gateways apiVersion, Gateways kind, Gateways metadata, Gateways spec]
code: unseen-placement
paste: "apiVersion"
base: |
  apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClass
  metadata: {name: envoy}
  spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
  ---
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge, namespace: web}
  spec:
    gatewayClassName: envoy
    infrastructure: {parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, name: edge}} #AFTER
  ---
  #PASTE
region: |
  apps: {app: {base: bases/app}}
  pools: {a: {labels: {pool: a}}}
  nodeSelector: {pool: a}
built:
  app:
    EnvoyProxy/web/edge: {/spec/provider/kubernetes/envoyDeployment/pod/nodeSelector: {pool: a}}
