#include "insight/text/tuning_text.h"

#include "insight/text/figures.h"

/* Text from a log stays on its line, so it can neither end a comment nor steer a terminal. */
static void add_line(ag_buf *out, const char *start, ag_str text)
{
    ag_buf_printf(out, "%s", start);
    ag_buf_add_printable(out, text);
    ag_buf_add_char(out, '\n');
}

static void add_run(ag_buf *out, const char *start, const ag_charge *resources, const double *cost, ag_str currency,
                    ag_arena *arena)
{
    ag_charge charge = resources ? *resources : (ag_charge){0};
    charge.cost = (double *)cost;
    add_line(out, start,
             resources ? ag_arena_printf(arena, "; %s", ag_charge_text(arena, &charge, currency)) : AG_STR(""));
}

static const char *time_text(ag_arena *arena, int64_t millis)
{
    return ag_figure_text(arena, (double)millis, AG_UNIT_MILLIS);
}

static void print_for_people(const ag_tuning *tuning, ag_arena *arena, ag_buf *out)
{
    add_line(out, "", tuning->summary);
    AG_EACH (proposal, tuning->settings) {
        ag_str current = proposal->current.len ? proposal->current : AG_STR("not set");
        add_line(out, "\n",
                 ag_arena_printf(arena, "%.*s: %.*s -> %.*s", AG_FMT(proposal->key), AG_FMT(current),
                                 AG_FMT(proposal->proposed)));
        add_line(out, "  ", proposal->reason);
    }
    const ag_measured_run *measured = &tuning->measured;
    const ag_prediction *predicted = tuning->predicted;
    add_run(out, ag_arena_printf(arena, "\nMeasured:  %s", time_text(arena, measured->duration)).ptr,
            measured->resources, measured->cost, tuning->currency, arena);
    if (predicted && tuning->settings.count)
        add_run(out,
                ag_arena_printf(arena, "Predicted: %s (%s to %s)", time_text(arena, predicted->duration),
                                time_text(arena, predicted->low), time_text(arena, predicted->high))
                    .ptr,
                predicted->resources, predicted->cost, tuning->currency, arena);
    AG_EACH (note, tuning->notes)
        add_line(out, note == tuning->notes.items ? "\nNote: " : "Note: ", *note);
}

static bool is_plain(ag_str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!ag_is_alphanumeric(word.ptr[i]) && !ag_is_one_of(word.ptr[i], "._-="))
            return false;
    return true;
}

/* Keys and proposed values are afterglow's own, so only the brackets of local[4] need quotes. */
static void print_as_options(const ag_tuning *tuning, ag_arena *arena, ag_buf *out)
{
    AG_EACH (proposal, tuning->settings) {
        ag_str word = ag_arena_printf(arena, "%.*s=%.*s", AG_FMT(proposal->key), AG_FMT(proposal->proposed));
        add_line(out, "--conf ", is_plain(word) ? word : ag_arena_printf(arena, "'%s'", word.ptr));
    }
}

static void print_as_properties(const ag_tuning *tuning, ag_arena *arena, ag_buf *out)
{
    add_line(out, "# ", tuning->summary);
    AG_EACH (proposal, tuning->settings) {
        add_line(out, "\n# ", proposal->reason);
        add_line(out, "", ag_arena_printf(arena, "%.*s %.*s", AG_FMT(proposal->key), AG_FMT(proposal->proposed)));
    }
}

void ag_print_tuning(const ag_tuning *tuning, ag_tuning_style style, ag_arena *arena, ag_buf *out)
{
    if (style == AG_TUNING_AS_CONF)
        print_as_options(tuning, arena, out);
    else if (style == AG_TUNING_AS_PROPERTIES)
        print_as_properties(tuning, arena, out);
    else
        print_for_people(tuning, arena, out);
}
