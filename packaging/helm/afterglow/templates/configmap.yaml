apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "afterglow.metadata" . | nindent 2 }}
data:
  spark-defaults.conf: {{ include "afterglow.sparkDefaults" . | toJson }}
