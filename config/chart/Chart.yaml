apiVersion: v2
name: oncue
description: Decides when batch jobs may start on a shared cluster. A replacement for Kueue.
type: application
version: 0.2.0
appVersion: 0.2.0
