#include "replay/labels.h"

#include "base/map.h"

enum { MAX_LABEL_BYTES = 256 };

/* These are always kept, so that choosing among them does not cost the listing its summaries. */
const char *const ag_usual_labels[] = {"spark.afterglow.team", "tag.team", "queue", "namespace", NULL};

static ag_str_list names; /* These are the others. */
static ag_arena names_arena;

bool ag_is_label_name(ag_str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!ag_is_alphanumeric(name.ptr[i]) && !ag_is_one_of(name.ptr[i], "._-/"))
            return false;
    return ag_str_is(name, "queue") || ag_str_is(name, "namespace") || ag_str_is(name, "tag") ||
           ag_str_find(name, AG_STR("."));
}

void ag_keep_label(ag_str name)
{
    for (const char *const *usual = ag_usual_labels; *usual; usual++)
        if (ag_str_is(name, *usual))
            return;
    AG_EACH (kept, names)
        if (ag_str_eq(*kept, name))
            return;
    AG_APPEND(&names_arena, names, ag_arena_str(&names_arena, name));
}

uint64_t ag_label_fingerprint(void)
{
    uint64_t sum = 0; /* The order of the names makes no difference. */
    AG_EACH (name, names)
        sum += ag_stable_hash(*name, 0);
    return sum;
}

/* Finds NAME=VALUE or NAME:VALUE among the items of a list. */
static ag_str value_in(ag_str list, char separator, ag_str name)
{
    for (ag_str item; ag_str_split(&list, separator, &item);) {
        item = ag_str_trim(item);
        if (item.len > name.len && ag_str_eq(ag_str_head(item, name.len), name) &&
            ag_is_one_of(item.ptr[name.len], "=:"))
            return ag_str_from(item, name.len + 1);
    }
    return AG_NO_STR;
}

/* Databricks logs its tags as [{"key":"team","value":"ads"},...]. */
static ag_str databricks_tag(ag_text_map properties, ag_str name, ag_arena *arena)
{
    ag_str tags = ag_map_value(properties, "spark.databricks.clusterUsageTags.clusterAllTags"), value = AG_NO_STR;
    ag_str start = ag_arena_printf(arena, "{\"key\":\"%.*s\",\"value\":\"", AG_FMT(name));
    const char *found = tags.ptr ? ag_str_find(tags, start) : NULL;
    ag_str rest = found ? ag_str_from(tags, (size_t)(found - tags.ptr) + start.len) : AG_NO_STR;
    ag_str_split(&rest, '"', &value);
    return value;
}

static ag_str label_of(ag_text_map properties, ag_str name, ag_arena *arena)
{
    if (ag_str_is(name, "queue"))
        return ag_map_value(properties, "spark.yarn.queue");
    if (ag_str_is(name, "namespace"))
        return ag_map_value(properties, "spark.kubernetes.namespace");
    ag_str yarn_tags = ag_map_value(properties, "spark.yarn.tags");
    if (ag_str_is(name, "tag"))
        return yarn_tags;
    if (!ag_str_starts(name, "tag."))
        return ag_map_value(properties, name.ptr);
    ag_str tag = ag_str_from(name, strlen("tag."));
    ag_str pod_label =
        ag_map_value(properties, ag_arena_printf(arena, "spark.kubernetes.driver.label.%s", tag.ptr).ptr);
    return ag_str_or(pod_label, ag_str_or(value_in(yarn_tags, ',', tag), databricks_tag(properties, tag, arena)));
}

static ag_str with_label(ag_str labels, ag_text_map properties, ag_str name, ag_arena *arena)
{
    ag_str value = ag_str_trim(label_of(properties, name, arena));
    /* To cut a value might leave a part of a secret, which would no longer be masked. */
    bool fits = value.len && value.len <= MAX_LABEL_BYTES && !memchr(value.ptr, '\n', value.len);
    return fits ? ag_arena_printf(arena, "%.*s%s=%.*s\n", AG_FMT(labels), name.ptr, AG_FMT(value)) : labels;
}

ag_str ag_labels_of(ag_text_map spark_properties, ag_arena *arena)
{
    ag_str labels = AG_NO_STR;
    for (const char *const *usual = ag_usual_labels; *usual; usual++)
        labels = with_label(labels, spark_properties, ag_str_of(*usual), arena);
    AG_EACH (name, names)
        labels = with_label(labels, spark_properties, *name, arena);
    return labels;
}

ag_str ag_label_value(ag_str labels, ag_str name)
{
    return value_in(labels, '\n', name);
}
