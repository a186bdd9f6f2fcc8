# So that config/kustomize can use this folder too.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [definitions.yaml]
