# So that config/kustomize can use this folder too.
resources: [definitions.yaml]
