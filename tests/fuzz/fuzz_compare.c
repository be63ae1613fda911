/* What a comparison reads into call sites and settings. The lines are a setting's name, a run's id, and two values. */
#include "insight/compare/incidental.h"
#include "insight/compare/text_hash.h"
#include "tests/fuzz/support.h"

void fuzz(ag_str input, ag_arena *arena)
{
    ag_hash_without_ids(input, 0);
    ag_hash_without_numbers(input, 0);
    ag_str name = fuzz_take_line(&input, arena), id = fuzz_take_line(&input, arena);
    ag_str before = fuzz_take_line(&input, arena);
    ag_run_ids ids = ag_run_ids_of(&(ag_run){id, .start_time = 1700000000000}, (ag_text_map){0});
    ag_is_incidental(&(ag_difference){name, AG_SECTION_SPARK, before, input}, &ids, &ids);
    AG_ASSERT(ag_is_incidental(&(ag_difference){name, AG_SECTION_SPARK, before, before}, &ids, &ids));
}
