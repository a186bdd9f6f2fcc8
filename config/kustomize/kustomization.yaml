# A base to use from a kustomization of your own, which sets `namespace` and `images`. The namespace must exist.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../chart/definitions, objects.yaml]
