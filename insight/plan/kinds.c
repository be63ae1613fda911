#include "insight/plan/kinds.h"

/* Each is a part of a class's name, so that vendors' forms such as GpuSort and SortExecTransformer match too. The first
 * match decides. */
#define PART(text, kind)                       \
    {                                          \
        {text, sizeof(text) - 1}, AG_OP_##kind \
    }
static const struct {
    ag_str part;
    ag_operator_kind kind;
} parts[] = {
    PART("WholeStage", WRAPPER),
    PART("AdaptiveSparkPlan", WRAPPER),
    PART("Subquery", SUBQUERY),
    PART("Stage", WRAPPER),
    PART("InputAdapter", WRAPPER),
    PART("InputIterator", WRAPPER),
    PART("ReusedExchange", WRAPPER),
    PART("PhotonAdapter", WRAPPER),
    PART("SinkPlaceHolder", WRAPPER),
    PART("AndProject", SORT),
    PART("Project", PROJECT),
    PART("Filter", FILTER),
    PART("Python", PYTHON),
    PART("InPandas", PYTHON),
    PART("InArrow", PYTHON),
    PART("Join", JOIN),
    PART("CartesianProduct", JOIN),
    PART("Agg", AGGREGATE),
    PART("InMemoryTableScan", CACHE_SCAN),
    PART("LocalTableScan", SOURCE),
    PART("Scan", SCAN),
    PART("BroadcastExchange", BROADCAST),
    PART("ShuffleRead", SHUFFLE_READ),
    PART("ExchangeSource", SHUFFLE_READ),
    PART("Exchange", SHUFFLE),
    PART("ToRow", CONVERSION),
    PART("ToColumnar", CONVERSION),
    PART("RowTo", CONVERSION),
    PART("Batches", CONVERSION),
    PART("ShuffleCoalesce", CONVERSION),
    PART("erializeToObject", CONVERSION),
    PART("SerializeFromObject", CONVERSION),
    PART("Coalesce", COALESCE),
    PART("Limit", LIMIT),
    PART("Window", WINDOW),
    PART("Sort", SORT),
    PART("TopK", SORT),
    PART("TopN", SORT),
    PART("Union", UNION),
    PART("Generate", GENERATE),
    PART("Expand", GENERATE),
    PART("Range", SOURCE),
    PART("CommandResult", SOURCE),
    PART("StateStore", STATE),
    PART("StreamingDeduplicate", STATE),
    PART("WithState", STATE),
    PART("MapPartitions", FUNCTION),
    PART("MapElements", FUNCTION),
    PART("MapGroups", FUNCTION),
    PART("CoGroup", FUNCTION),
    PART("AppendColumns", FUNCTION),
    PART("InsertInto", WRITE),
    PART("SaveInto", WRITE),
    PART("SaveAs", WRITE),
    PART("AsSelect", WRITE),
    PART("AppendData", WRITE),
    PART("Overwrite", WRITE),
    PART("ReplaceData", WRITE),
    PART("MergeInto", WRITE),
    PART("UpdateCommand", WRITE),
    PART("DeleteCommand", WRITE),
    PART("DeleteFromTable", WRITE),
    PART("Write", WRITE),
    PART("LoadData", WRITE),
    PART("Command", COMMAND),
};

ag_str ag_operator_class(ag_str name)
{
    if (ag_str_starts(name, "Execute "))
        name = ag_str_from(name, strlen("Execute "));
    size_t length = 0;
    while (length < name.len && ag_is_alphanumeric(name.ptr[length]))
        length++;
    return ag_str_head(name, length);
}

/* Spark calls whatever it does not compute itself a scan. */
static ag_operator_kind kind_of_scan(ag_str source)
{
    if (ag_str_starts(source, "In-memory"))
        return AG_OP_CACHE_SCAN;
    bool is_made = ag_str_starts(source, "ExistingRDD") || ag_str_starts(source, "OneRowRelation");
    return is_made ? AG_OP_SOURCE : AG_OP_SCAN;
}

ag_operator_kind ag_kind_of_operator(ag_str name)
{
    ag_str class = ag_operator_class(name);
    if (ag_str_is(ag_str_trim(name), "Scan"))
        return AG_OP_SOURCE;
    for (size_t i = 0; i < AG_COUNT(parts); i++)
        if (class.len >= parts[i].part.len && ag_str_find(class, parts[i].part))
            return parts[i].kind == AG_OP_SCAN ? kind_of_scan(ag_str_from(name, class.len + 1)) : parts[i].kind;
    return ag_str_starts(name, "Execute ") ? AG_OP_COMMAND : AG_OP_OTHER;
}

ag_engine ag_engine_of_operator(ag_str name)
{
    ag_str class = ag_operator_class(name);
    if (ag_str_starts(class, "Photon"))
        return AG_ENGINE_PHOTON;
    if (ag_str_starts(class, "Gpu"))
        return AG_ENGINE_RAPIDS;
    if (ag_str_starts(class, "Comet"))
        return AG_ENGINE_COMET;
    bool is_gluten = ag_str_ends(class, "Transformer") || ag_str_find(class, AG_STR("Velox")) ||
                     (ag_str_starts(class, "Columnar") && !ag_str_is(class, "ColumnarToRow"));
    return is_gluten ? AG_ENGINE_GLUTEN : AG_ENGINE_SPARK;
}
