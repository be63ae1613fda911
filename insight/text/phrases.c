#include "insight/text/phrases.h"

#include <ctype.h>
#include <inttypes.h>

#include "insight/text/figures.h"

const char *ag_count_text(ag_arena *arena, int64_t count, const char *noun)
{
    const char *number = ag_figure_text(arena, (double)count, AG_UNIT_COUNT);
    return ag_arena_printf(arena, "%s %s%s", number, noun, count == 1 ? "" : "s").ptr;
}

const char *ag_executor_text(ag_arena *arena, ag_str id)
{
    return ag_str_is(id, "driver") ? "the driver" : ag_arena_printf(arena, "executor %.*s", AG_FMT(id)).ptr;
}

const char *ag_list_text(ag_arena *arena, ag_str_list phrases)
{
    ag_str text = AG_STR("");
    for (size_t i = 0; i < phrases.count; i++) {
        const char *joint = i + 1 < phrases.count ? ", " : " and ";
        text = ag_arena_printf(arena, "%s%s%.*s", text.ptr, i ? joint : "", AG_FMT(phrases.items[i]));
    }
    return text.ptr;
}

const char *ag_ids_text(ag_arena *arena, ag_id_sample sample, const char *noun)
{
    enum { MAX_PHRASES = 6, MIN_RANGE = 3 };
    const int64_t *ids = sample.ids.items;
    ag_str_list phrases = {0};
    size_t named = 0;
    while (named < sample.ids.count && phrases.count < MAX_PHRASES) {
        size_t run = 1;
        while (named + run < sample.ids.count && ids[named + run] == ids[named + run - 1] + 1)
            run++;
        run = run < MIN_RANGE ? 1 : run;
        AG_APPEND(arena, phrases,
                  run == 1 ? ag_arena_printf(arena, "%" PRId64, ids[named])
                           : ag_arena_printf(arena, "%" PRId64 " to %" PRId64, ids[named], ids[named + run - 1]));
        named += run;
    }
    if (sample.count > (int64_t)named) {
        const char *rest = ag_figure_text(arena, (double)sample.count - (double)named, AG_UNIT_COUNT);
        AG_APPEND(arena, phrases, ag_arena_printf(arena, "%s more", rest));
    }
    return ag_arena_printf(arena, "%s%s %s", noun, sample.count == 1 ? "" : "s", ag_list_text(arena, phrases)).ptr;
}

const char *ag_elapsed_text(ag_arena *arena, int64_t millis)
{
    /* Around a minute, seconds are easier to match with timestamps. */
    if (millis >= 10000 && millis < 180000)
        return ag_arena_printf(arena, "%" PRId64 " s", (millis + 500) / 1000).ptr;
    return ag_figure_text(arena, (double)AG_MAX(millis, 0), AG_UNIT_MILLIS);
}

const char *ag_failed_work_text(ag_arena *arena, const ag_error_group *group)
{
    const ag_i64_entry counts[] = {
        {AG_STR("executor"), group->lost_executors}, {AG_STR("task attempt"), group->tasks.count},
        {AG_STR("job"), group->jobs.count},          {AG_STR("SQL execution"), group->executions.count},
        {AG_STR("operation"), group->operations},    {AG_STR("streaming run"), group->runs},
    };
    ag_str_list phrases = {0};
    for (size_t i = 0; i < AG_COUNT(counts); i++)
        if (counts[i].value)
            AG_APPEND(arena, phrases, ag_str_of(ag_count_text(arena, counts[i].value, counts[i].key.ptr)));
    return ag_list_text(arena, phrases);
}

void ag_add_sentence(ag_arena *arena, ag_str_list *sentences, const char *format, ...)
{
    char *text = AG_FORMAT_ARGUMENTS(format);
    text[0] = (char)toupper((unsigned char)text[0]);
    AG_APPEND(arena, *sentences, ag_arena_str(arena, ag_str_of(text)));
    free(text);
}
