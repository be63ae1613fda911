#include "schemas/replay.h"

AG_DEFINE(problem, "ReplayProblem", AG_PROBLEM_FIELDS);
AG_DEFINE(unknown_event, "UnknownEvent", AG_UNKNOWN_EVENT_FIELDS);
AG_DEFINE(replay_report, "ReplayReport", AG_REPLAY_REPORT_FIELDS);
AG_DEFINE(run_summary, "RunSummary", AG_RUN_SUMMARY_FIELDS);
AG_DEFINE(acls, "Acls", AG_ACLS_FIELDS);
AG_DEFINE(log_head, "LogHead", AG_LOG_HEAD_FIELDS);
AG_DEFINE(event_counts, NULL, AG_EVENT_COUNTS_FIELDS);
AG_DEFINE(store_meta, "StoreMeta", AG_STORE_META_FIELDS);
AG_DEFINE(stored_secrets, "StoredSecrets", AG_STORED_SECRETS_FIELDS);
