#include "insight/plan/facts.h"

#include "insight/core/app_reader.h"
#include "insight/plan/datasets.h"
#include "insight/plan/kinds.h"
#include "insight/plan/text.h"

static bool has(ag_str text, const char *part)
{
    return ag_str_find(text, ag_str_of(part));
}

/* A description is the operator's class, and then its arguments. */
static ag_str arguments_of(const ag_plan_node *node)
{
    return ag_str_trim(ag_str_from(node->description, ag_operator_class(node->description).len));
}

static ag_str join_method(ag_str class)
{
    if (has(class, "NestedLoop") || has(class, "Cartesian"))
        return has(class, "Cartesian") ? AG_STR("cartesian") : AG_STR("nestedLoop");
    if (has(class, "Broadcast"))
        return AG_STR("broadcastHash");
    if (has(class, "SortMerge"))
        return AG_STR("sortMerge");
    return has(class, "Shuffled") || ag_str_is(class, "CometHashJoin") ? AG_STR("shuffledHash") : AG_NO_STR;
}

static bool is_join_type(ag_str text)
{
    static const char *const types[] = {"Inner",    "Cross",    "LeftOuter",  "RightOuter",   "FullOuter",
                                        "LeftSemi", "LeftAnti", "LeftSingle", "ExistenceJoin"};
    for (size_t i = 0; i < AG_COUNT(types); i++)
        if (ag_str_is(ag_operator_class(text), types[i]))
            return true;
    return false;
}

/* Engines order the arguments differently, so each is known by its form. */
static void describe_join(const ag_plan_node *node, ag_operator_facts *facts, ag_arena *arena)
{
    ag_str arguments = arguments_of(node);
    facts->join_method = join_method(ag_operator_class(node->name));
    if (ag_str_starts(arguments, "(skew=true)"))
        arguments = ag_str_from(arguments, strlen("(skew=true)"));
    int lists = 0;
    for (ag_str argument; ag_next_argument(&arguments, &argument);)
        if (ag_str_starts(argument, "[") && !facts->join_type.ptr && lists < 2)
            *(lists++ ? &facts->right_keys : &facts->keys) = ag_item_list(ag_bracketed(argument, '['), arena);
        else if (!facts->join_type.ptr && is_join_type(argument))
            facts->join_type = ag_operator_class(argument);
        else if (ag_str_ends(argument, "BuildLeft") || ag_str_ends(argument, "BuildRight"))
            facts->build_side = ag_str_ends(argument, "Left") ? AG_STR("left") : AG_STR("right");
        else if (!facts->condition.ptr && ag_str_ends(argument, ")") && has(argument, "#"))
            facts->condition = ag_without_ids(argument, arena);
}

ag_str ag_partitioning_of(const ag_plan_node *node)
{
    ag_operator_kind kind = ag_kind_of_operator(node->name);
    ag_str arguments = arguments_of(node), first = AG_NO_STR;
    if (kind == AG_OP_COALESCE)
        return node->description;
    if (kind == AG_OP_SHUFFLE)
        ag_next_argument(&arguments, &first);
    return first;
}

static ag_str partitioning_named(ag_str text)
{
    static const char *const names[] = {"hash", "range", "roundRobin", "single"};
    for (size_t i = 0; i < AG_COUNT(names); i++)
        if (ag_str_contains_nocase(ag_operator_class(text), ag_str_of(names[i])))
            return ag_str_of(names[i]);
    return AG_NO_STR;
}

/* Spark 3.0 says only whether it may change the number, and Spark 2 nothing. Only a program asks for round robin. */
static ag_str requester(ag_str origin, ag_str partitioning)
{
    if (ag_str_starts(origin, "REPARTITION") || ag_str_starts(origin, "REBALANCE") || ag_str_is(origin, "false") ||
        ag_str_is(partitioning, "roundRobin"))
        return AG_STR("program");
    return ag_str_starts(origin, "ENSURE_REQUIREMENTS") ? AG_STR("planner") : AG_NO_STR;
}

static void describe_shuffle(const ag_plan_node *node, ag_operator_facts *facts, ag_arena *arena)
{
    ag_str arguments = arguments_of(node), first = AG_NO_STR, origin = AG_NO_STR, last = AG_NO_STR;
    ag_next_argument(&arguments, &first);
    ag_next_argument(&arguments, &origin);
    facts->partitioning = partitioning_named(first);
    facts->requested_by = requester(origin, facts->partitioning);
    ag_str inside = ag_bracketed(first, '(');
    for (ag_str rest = inside; ag_next_argument(&rest, &last);)
        continue;
    facts->partitions = ag_str_is(facts->partitioning, "single") ? 1 : ag_parse_id(last);
    if (last.len && last.len < inside.len && facts->partitions != AG_NONE)
        facts->keys = ag_item_list(ag_str_trim(ag_str_head(inside, (size_t)(last.ptr - inside.ptr))), arena);
}

/* A call is printed as "name(arguments)#id". Scalar functions are in the first list, and the others stand alone. */
static ag_str_list udfs_of(const ag_plan_node *node, ag_arena *arena)
{
    ag_str arguments = arguments_of(node);
    ag_str_list names = {0};
    if (ag_str_ends(ag_operator_class(node->name), "EvalPython"))
        arguments = ag_bracketed(arguments, '[');
    for (ag_str call, name; ag_next_argument(&arguments, &call);)
        if (has(call, "(") && ag_str_split(&call, '(', &name) &&
            (ag_is_table_name(name) || ag_str_is(name, "<lambda>")))
            AG_APPEND(arena, names, name);
    return names;
}

ag_operator_facts ag_facts_of(const ag_plan_node *node, ag_arena *arena)
{
    ag_operator_facts facts = {ag_kind_of_operator(node->name), ag_engine_of_operator(node->name),
                               .dataset.path_count = AG_NONE, .partitions = AG_NONE,
                               .is_cut = ag_is_cut(node->description)};
    ag_str arguments = arguments_of(node), first = AG_NO_STR;
    switch (facts.kind) {
    case AG_OP_SCAN:
        ag_describe_scan(node, &facts, arena);
        break;
    case AG_OP_WRITE:
        ag_describe_write(node, &facts, arena);
        break;
    case AG_OP_JOIN:
        describe_join(node, &facts, arena);
        break;
    case AG_OP_SHUFFLE:
        describe_shuffle(node, &facts, arena);
        break;
    case AG_OP_COALESCE:
        ag_next_argument(&arguments, &first);
        facts.partitions = ag_parse_id(first);
        facts.requested_by = AG_STR("program");
        break;
    case AG_OP_FILTER:
        if (ag_str_starts(arguments, "[")) /* Comet lists the columns first. */
            ag_next_argument(&arguments, &first);
        arguments = ag_str_trim(arguments);
        facts.condition = arguments.len ? ag_without_ids(arguments, arena) : AG_NO_STR;
        break;
    case AG_OP_AGGREGATE:
        if (ag_str_starts(arguments, "(key"))
            facts.keys = ag_item_list(ag_bracketed(arguments, '['), arena);
        break;
    case AG_OP_PYTHON:
        facts.udfs = udfs_of(node, arena);
        break;
    default:
        break;
    }
    return facts;
}
