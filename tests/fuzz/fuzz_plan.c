/* What reads an operator's text. The input's first line is its name, and the rest its description. */
#include "insight/plan/facts.h"
#include "insight/plan/text.h"
#include "tests/fuzz/support.h"

void fuzz(ag_str input, ag_arena *arena)
{
    ag_plan_node node = {AG_STR(""), input};
    ag_str_split(&node.description, '\n', &node.name);
    ag_operator_facts facts = ag_facts_of(&node, arena);
    AG_ASSERT(!facts.dataset.path.ptr || (ag_str_find(input, facts.dataset.path) && !ag_is_cut(facts.dataset.path)));
    AG_ASSERT(!facts.dataset.table.ptr || !ag_is_cut(facts.dataset.table));
    AG_EACH (name, facts.udfs)
        AG_ASSERT(ag_str_find(input, *name));
    AG_ASSERT(ag_partitioning_of(&node).len <= input.len);
    ag_json json = {0};
    ag_value_print(&ag_operator_facts_type, &facts, &json);
    ag_buf_free(&json.out);
}
