#include "schemas/diagnosis.h"

AG_DEFINE_ENUM(error_kind, "ErrorKind", AG_ERROR_KIND_VALUES);
AG_DEFINE_ENUM(error_role, "ErrorRole", AG_ERROR_ROLE_VALUES);
AG_DEFINE(error_place, "ErrorPlace", AG_ERROR_PLACE_FIELDS);
AG_DEFINE(error_executor, "ErrorExecutor", AG_ERROR_EXECUTOR_FIELDS);
AG_DEFINE(error_detail, "ErrorDetail", AG_ERROR_DETAIL_FIELDS);
AG_DEFINE(root_cause, "RootCause", AG_ROOT_CAUSE_FIELDS);
AG_DEFINE(id_sample, "IdSample", AG_ID_SAMPLE_FIELDS);
AG_DEFINE(error_group, "ErrorGroup", AG_ERROR_GROUP_FIELDS);
AG_DEFINE(timeline_entry, "TimelineEntry", AG_TIMELINE_ENTRY_FIELDS);
AG_DEFINE(diagnosis, "Diagnosis", AG_DIAGNOSIS_FIELDS);
