#include "schemas/kept.h"

AG_DEFINE_CONTAINERS(raw_list);
AG_DEFINE(kept_run, "KeptRun", AG_KEPT_RUN_FIELDS);
AG_DEFINE(deletion, "Deletion", AG_DELETION_FIELDS);
AG_DEFINE_ENUM(cleaning, "Cleaning", AG_CLEANING_VALUES);
AG_DEFINE(cleaned_log, "CleanedLog", AG_CLEANED_LOG_FIELDS);
