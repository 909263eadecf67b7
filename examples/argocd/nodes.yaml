# What `kubectl get nodes -o yaml` prints, cut to what berth reads.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: system-1
      labels: {eks.amazonaws.com/nodegroup: system}
  - apiVersion: v1
    kind: Node
    metadata:
      name: shop-1
      labels: {eks.amazonaws.com/nodegroup: shop}
    spec:
      taints: [{key: example.com/shop, effect: NoSchedule}]
