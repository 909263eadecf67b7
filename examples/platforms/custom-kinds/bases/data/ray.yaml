apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: training}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: head, image: "rayproject/ray:2.52.0"}]
  workerGroupSpecs:
    - groupName: gpu
      replicas: 2
      template:
        spec:
          containers: [{name: worker, image: "rayproject/ray:2.52.0-gpu"}]
