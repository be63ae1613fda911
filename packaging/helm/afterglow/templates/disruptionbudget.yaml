{{- /* Replicas that must share a node have to leave it together, so a budget would keep it from being drained. */}}
{{- if and (gt (int .Values.replicas) 1) (eq .Values.data.accessMode "ReadWriteMany") }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "afterglow.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "afterglow.selector" . | nindent 6 }}
{{- end }}
