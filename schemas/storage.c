#include "schemas/storage.h"

AG_DEFINE(rdd_holder, "RDDDataDistribution", AG_RDD_HOLDER_FIELDS);
AG_DEFINE(rdd_partition, "RDDPartitionInfo", AG_RDD_PARTITION_FIELDS);
AG_DEFINE(rdd, "RDDStorageInfo", AG_RDD_FIELDS);
