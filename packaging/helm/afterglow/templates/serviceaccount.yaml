{{- if .Values.serviceAccount.create }}
{{- $annotations := dict
  "eks.amazonaws.com/role-arn" .Values.identity.aws.roleArn
  "iam.gke.io/gcp-service-account" .Values.identity.google.serviceAccount
  "azure.workload.identity/client-id" .Values.identity.azure.clientId
  "azure.workload.identity/tenant-id" .Values.identity.azure.tenantId
}}
{{- range $name, $value := $annotations }}
  {{- if not $value }}{{ $_ := unset $annotations $name }}{{ end }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "afterglow.serviceAccount" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "afterglow.labels" . | nindent 4 }}
  {{- with merge $annotations .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
