#include "schemas/link.h"

AG_DEFINE_ENUM(subject, "Subject", AG_SUBJECT_VALUES);
AG_DEFINE(link, NULL, AG_LINK_FIELDS);
AG_DEFINE(origin, NULL, AG_ORIGIN_FIELDS);
AG_DEFINE(operation_link, "OperationLink", AG_OPERATION_LINK_FIELDS);
AG_DEFINE(batch_link, "BatchLink", AG_BATCH_LINK_FIELDS);
AG_DEFINE(origin_links, "OriginLinks", AG_ORIGIN_LINKS_FIELDS);
AG_DEFINE(job_detail, "JobDetail", AG_JOB_DETAIL_FIELDS);
AG_DEFINE(stage_nodes, "StageNodes", AG_STAGE_NODES_FIELDS);
AG_DEFINE(stage_detail, "StageDetail", AG_STAGE_DETAIL_FIELDS);
