#include "schemas/listing.h"

AG_DEFINE_ENUM(evidence, "OutcomeSource", AG_EVIDENCE_VALUES);
AG_DEFINE(listed_log, "ListedLog", AG_LISTED_LOG_FIELDS);
AG_DEFINE(listed_path, "ListedPath", AG_LISTED_PATH_FIELDS);
AG_DEFINE(store_label, "StoreLabel", AG_STORE_LABEL_FIELDS);
AG_DEFINE_ENUM(store_state, "StoreState", AG_STORE_STATE_VALUES);
AG_DEFINE(store_info, "StoreInfo", AG_STORE_INFO_FIELDS);
AG_DEFINE(attempt_info, "ApplicationAttemptInfo", AG_ATTEMPT_INFO_FIELDS);
AG_DEFINE(application_info, "ApplicationInfo", AG_APPLICATION_INFO_FIELDS);
AG_DEFINE(summary_progress, "SummaryProgress", AG_SUMMARY_PROGRESS_FIELDS);
AG_DEFINE(unreadable_log, "UnreadableLog", AG_UNREADABLE_LOG_FIELDS);
AG_DEFINE_ENUM(replay_state, "ReplayState", AG_REPLAY_STATE_VALUES);
AG_DEFINE(replay_status, "ReplayStatus", AG_REPLAY_STATUS_FIELDS);
AG_DEFINE(run, "Run", AG_RUN_FIELDS);
AG_DEFINE(search_page, "SearchPage", AG_SEARCH_PAGE_FIELDS);
AG_DEFINE(feed_item, "FeedItem", AG_FEED_ITEM_FIELDS);
AG_DEFINE(feed_page, "FeedPage", AG_FEED_PAGE_FIELDS);
