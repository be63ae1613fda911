#include "insight/plan/datasets.h"

#include "base/map.h"
#include "insight/core/app_reader.h"
#include "insight/plan/kinds.h"
#include "insight/plan/text.h"

enum { MAX_COMPARED_FILTERS = 100 };

static ag_str changed_copy(ag_str text, bool lowers, ag_arena *arena)
{
    char *copy = ag_arena_take(arena, text.len);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '`')
            copy[length++] = (char)(lowers && ag_is_letter(text.ptr[i]) ? text.ptr[i] | 0x20 : text.ptr[i]);
    return (ag_str){copy, length};
}

/* Spark's versions differ in whether they quote a table and name its default catalog. */
static ag_str table_named(ag_str text, ag_arena *arena)
{
    if (!ag_is_table_name(text))
        return AG_NO_STR;
    text = changed_copy(text, false, arena);
    return ag_str_starts(text, "spark_catalog.") ? ag_str_from(text, strlen("spark_catalog.")) : text;
}

static ag_str format_named(ag_str text, ag_arena *arena)
{
    for (size_t i = 0; i < text.len; i++)
        if (!ag_is_alphanumeric(text.ptr[i]))
            return AG_NO_STR;
    return text.len ? changed_copy(text, true, arena) : AG_NO_STR;
}

/* The metadata has the values that the description cuts. */
static ag_str scan_value(const ag_plan_node *node, const char *label)
{
    return ag_str_or(ag_map_value(node->metadata, label), ag_labelled(node->description, label));
}

static ag_str_list filters_of(const ag_plan_node *node, const char *label, ag_arena *arena)
{
    ag_str value = scan_value(node, label), inside = ag_bracketed(value, '[');
    return ag_item_list(inside.len + 2 == value.len ? inside : AG_NO_STR, arena);
}

/* Reads "InMemoryFileIndex(2 paths)[a, b]". Old versions leave out the count, and any may leave out later paths. */
static void read_location(ag_str location, ag_dataset *dataset)
{
    const char *list = ag_str_find(location, AG_STR("["));
    if (!list)
        return;
    ag_str index = ag_str_head(location, (size_t)(list - location.ptr)), paths = ag_str_from(location, index.len + 1);
    ag_str count = ag_bracketed(index, '('), number = AG_NO_STR;
    ag_str_split(&count, ' ', &number);
    const char *next = ag_str_find(paths, AG_STR(", "));
    dataset->path_count = ag_parse_id(number);
    if (next && dataset->path_count != 1)
        dataset->path = ag_str_head(paths, (size_t)(next - paths.ptr));
    else if (paths.len > 1 && ag_str_ends(paths, "]"))
        dataset->path = ag_str_head(paths, paths.len - 1);
    if (ag_is_cut(dataset->path))
        dataset->path = AG_NO_STR;
    if (!next && dataset->path.ptr)
        dataset->path_count = ag_or(dataset->path_count, 1);
    if (ag_str_find(index, AG_STR("Delta")) || ag_str_find(index, AG_STR("Tahoe")))
        dataset->format = AG_STR("delta");
    else if (ag_str_find(index, AG_STR("Hoodie")))
        dataset->format = AG_STR("hudi");
}

/* A name is "Scan FORMAT [TABLE]", "BatchScan TABLE", "BatchScan FORMAT PATH" or "Scan JDBCRelation(TABLE) ...". */
static void read_scan_name(const ag_plan_node *node, ag_dataset *dataset, ag_arena *arena)
{
    ag_str class = ag_operator_class(node->name), rest = ag_str_trim(ag_str_from(node->name, class.len));
    ag_str first = AG_NO_STR;
    if (ag_str_starts(rest, "JDBCRelation(")) {
        dataset->format = AG_STR("jdbc");
        dataset->table = table_named(ag_bracketed(rest, '('), arena);
        return;
    }
    if (ag_str_starts(rest, "[")) /* Comet names its reader here. */
        rest = ag_str_trim(ag_str_from(rest, ag_bracketed(rest, '[').len + 2));
    ag_str_split(&rest, ' ', &first);
    if ((ag_str_find(class, AG_STR("Batch")) || ag_str_find(class, AG_STR("Iceberg"))) && !rest.len) {
        dataset->table = table_named(first, arena);
    } else if (first.len && first.ptr[0] >= 'a' && (dataset->format = format_named(first, arena)).ptr) {
        dataset->table = table_named(rest, arena);
    }
}

/* These sources print their own class, or a text that only they have. */
static ag_str format_by_sign(ag_str description)
{
    static const struct {
        const char *sign, *format;
    } signs[] = {{"(branch=", "iceberg"}, {"IcebergScan(", "iceberg"}, {"[filters=", "iceberg"},
                 {"KafkaScan", "kafka"},  {"KafkaRelation", "kafka"},  {"JDBCScan", "jdbc"}};
    for (size_t i = 0; i < AG_COUNT(signs); i++)
        if (ag_str_find(description, ag_str_of(signs[i].sign)))
            return ag_str_of(signs[i].format);
    return AG_NO_STR;
}

/* A column that a file scan gives but does not read from the files comes from their directories' names. */
static ag_str_list partition_columns(const ag_plan_node *node, ag_arena *arena)
{
    ag_str schema = scan_value(node, "ReadSchema");
    ag_str_list columns = ag_item_list(ag_bracketed(node->description, '['), arena), found = {0};
    if (!ag_str_starts(schema, "struct<") || !ag_str_ends(schema, ">") || ag_is_cut(schema))
        return found;
    ag_map read = {0};
    ag_str fields = ag_str_from(schema, strlen("struct<"));
    for (ag_str field, name; ag_str_split(&fields, ',', &field);)
        if (ag_str_split(&field, ':', &name))
            ag_map_put(&read, name);
    AG_EACH (column, columns)
        if (ag_is_table_name(*column) && column->ptr[0] != '_' && !ag_map_find(&read, *column))
            AG_APPEND(arena, found, *column);
    ag_map_free(&read);
    return found;
}

/* A pushed filter reads "EqualTo(column,3)". One that only asks for a value skips next to nothing. */
static bool has_pushed_column(ag_str filter, ag_str_list pushed)
{
    AG_EACH (one, pushed) {
        ag_str arguments = *one, column;
        if (ag_str_find(ag_str_head(*one, strlen("*IsNotNull")), AG_STR("IsNotNull")))
            continue;
        while (ag_str_find(arguments, AG_STR("("))) /* Or(...) and Not(...) hold further filters. */
            ag_str_split(&arguments, '(', &column);
        size_t length = 0;
        while (length < arguments.len && !ag_is_one_of(arguments.ptr[length], ",.)"))
            length++;
        if (ag_mentions(filter, ag_str_head(arguments, length)))
            return true;
    }
    return false;
}

static ag_str_list unpushed_filters(ag_str_list all, ag_str_list pushed, ag_arena *arena)
{
    if (!all.items || !pushed.items || pushed.count > MAX_COMPARED_FILTERS)
        return (ag_str_list){0};
    ag_str_list unpushed = {all.items, 0};
    AG_EACH (filter, all)
        if (!ag_str_starts(*filter, "isnotnull(") && !has_pushed_column(*filter, pushed))
            AG_APPEND(arena, unpushed, *filter);
    return unpushed;
}

void ag_describe_scan(const ag_plan_node *node, ag_operator_facts *facts, ag_arena *arena)
{
    read_scan_name(node, &facts->dataset, arena);
    ag_str location = scan_value(node, "Location");
    read_location(location, &facts->dataset);
    ag_str class = ag_operator_class(node->name);
    if (ag_str_find(class, AG_STR("Iceberg")) || ag_str_find(class, AG_STR("Delta")))
        facts->dataset.format = ag_str_find(class, AG_STR("Delta")) ? AG_STR("delta") : AG_STR("iceberg");
    if (!facts->dataset.format.ptr)
        facts->dataset.format = location.ptr ? format_named(ag_labelled(node->description, "Format"), arena)
                                             : format_by_sign(node->description);
    facts->partition_filters = filters_of(node, "PartitionFilters", arena);
    facts->pushed_filters = filters_of(node, "PushedFilters", arena);
    if (ag_str_is(facts->dataset.format, "iceberg")) {
        const char *filters = ag_str_find(node->description, AG_STR("[filters="));
        ag_str rest = filters ? ag_str_from(node->description, (size_t)(filters - node->description.ptr)) : AG_NO_STR;
        ag_str inside = ag_str_from(ag_bracketed(rest, '['), strlen("filters="));
        const char *end = ag_str_find(inside, AG_STR(", groupedBy="));
        facts->pushed_filters = ag_item_list(end ? ag_str_head(inside, (size_t)(end - inside.ptr)) : inside, arena);
    }
    facts->unpushed_filters = unpushed_filters(filters_of(node, "DataFilters", arena), facts->pushed_filters, arena);
    if (location.ptr)
        facts->partition_columns = partition_columns(node, arena);
}

/* Reads "PATH, [static partitions], false, [partition columns], Parquet, [options], Overwrite, `table`, ...". */
static void read_file_write(ag_str arguments, ag_operator_facts *facts, ag_arena *arena)
{
    const char *end = ag_str_find(arguments, AG_STR(", "));
    ag_str path = ag_str_head(arguments, end ? (size_t)(end - arguments.ptr) : 0), argument = AG_NO_STR;
    arguments = ag_str_from(arguments, path.len + 1);
    ag_next_argument(&arguments, &argument);
    if (ag_str_ends(argument, "]") || ag_str_starts(argument, "Map("))
        ag_next_argument(&arguments, &argument);
    if (!path.len || ag_is_cut(path) || !(ag_str_is(argument, "false") || ag_str_is(argument, "true")))
        return;
    facts->dataset.path = path;
    facts->dataset.path_count = 1;
    for (bool is_before_format = true; ag_next_argument(&arguments, &argument);)
        if (is_before_format && ag_str_starts(argument, "[")) {
            facts->partition_columns = ag_item_list(ag_bracketed(argument, '['), arena);
        } else if (is_before_format && !ag_str_find(argument, AG_STR(" buckets"))) {
            facts->dataset.format = format_named(argument, arena);
            is_before_format = false;
        } else if (ag_str_starts(argument, "`")) {
            facts->dataset.table = table_named(argument, arena);
        }
}

/* A statement that makes a table in a catalog prints the catalog's object, and then the table. */
static ag_str table_after_catalog(ag_str arguments, ag_arena *arena)
{
    for (ag_str argument; ag_next_argument(&arguments, &argument);)
        if (ag_str_find(argument, AG_STR("Catalog")) && !ag_str_starts(argument, "[") &&
            ag_next_argument(&arguments, &argument))
            return table_named(argument, arena);
    return AG_NO_STR;
}

void ag_describe_write(const ag_plan_node *node, ag_operator_facts *facts, ag_arena *arena)
{
    ag_str class = ag_operator_class(node->name), first = AG_NO_STR;
    ag_str arguments = ag_str_trim(ag_str_from(node->description, ag_str_trim(node->name).len)), rest = arguments;
    const char *iceberg = ag_str_find(arguments, AG_STR("Write(table="));
    if (!ag_str_starts(node->description, "Execute ") != !ag_str_starts(node->name, "Execute "))
        return;
    if (ag_str_find(class, AG_STR("HadoopFsRelation"))) {
        read_file_write(arguments, facts, arena);
    } else if (iceberg) {
        rest = ag_bracketed(ag_str_from(arguments, (size_t)(iceberg - arguments.ptr)), '(');
        ag_next_argument(&rest, &first);
        facts->dataset.table = table_named(ag_str_from(first, strlen("table=")), arena);
        facts->dataset.format = ag_str_find(arguments, AG_STR("Iceberg")) ? AG_STR("iceberg") : AG_NO_STR;
    } else if (ag_next_argument(&rest, &first) && ag_str_starts(first, "`") && ag_str_ends(first, "`")) {
        facts->dataset.table = table_named(first, arena);
    } else if (ag_str_find(class, AG_STR("TableAsSelect"))) {
        facts->dataset.table = table_after_catalog(arguments, arena);
    }
}
