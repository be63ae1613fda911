#include "insight/text/diagnosis_text.h"

#include <inttypes.h>

#include "base/clock.h"
#include "insight/core/call_site.h"
#include "insight/text/figures.h"
#include "insight/text/phrases.h"

enum { WIDTH = 100, UNWRAPPED = 0, SHOWN_GROUPS = 10, SHOWN_EXECUTORS = 4 };

typedef struct {
    const ag_diagnosis *diagnosis;
    ag_arena *arena;
    ag_buf *out;
} page;

/* Gives the code of a character outside ASCII that steers a terminal or turns the direction of text, and 0 for others.
 */
static uint32_t hidden_code(const unsigned char *bytes, size_t length)
{
    uint32_t code = bytes[0] & (0xFFU >> (length + 1));
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3F);
    return code <= 0x9F || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ? code : 0;
}

static void add_safely(ag_buf *out, ag_str text)
{
    for (size_t i = 0, length; i < text.len; i += AG_MAX(length, 1U)) {
        const unsigned char *bytes = (const unsigned char *)text.ptr + i;
        length = bytes[0] < 0x80 ? 1 : ag_utf8_length(text.ptr + i, text.len - i);
        uint32_t code = length > 1 ? hidden_code(bytes, length) : 0;
        if (bytes[0] == '\t')
            ag_buf_printf(out, "    ");
        else if (!length)
            ag_buf_printf(out, "\\x%02X", bytes[0]);
        else if (code)
            ag_buf_printf(out, "\\u%04X", code);
        else
            ag_buf_add_printable(out, (ag_str){text.ptr + i, length});
    }
}

static void put_text(page *p, int indent, ag_str text)
{
    ag_buf_printf(p->out, "%*s", text.len ? indent : 0, "");
    add_safely(p->out, text);
    ag_buf_add_char(p->out, '\n');
}

static void put_prose(page *p, int indent, int hanging, ag_str text)
{
    for (; text.len; indent = hanging) {
        size_t room = (size_t)(WIDTH - indent), length = text.len;
        if (length > room) {
            const char *space = memrchr(text.ptr, ' ', room + 1);
            space = space && space > text.ptr ? space : memchr(text.ptr + room, ' ', text.len - room);
            length = space ? (size_t)(space - text.ptr) : length;
        }
        put_text(p, indent, ag_str_head(text, length));
        text = ag_str_from(text, length + 1);
    }
}

/* Lines after the first are indented by `hanging`. What is quoted from the log stays UNWRAPPED, for searches. */
static AG_PRINTF(4) void put(page *p, int indent, int hanging, const char *format, ...)
{
    char *text = AG_FORMAT_ARGUMENTS(format);
    if (hanging == UNWRAPPED)
        put_text(p, indent, ag_str_of(text));
    else
        put_prose(p, indent, hanging, ag_str_of(text));
    free(text);
}

#define put_heading(p, ...) (put_text(p, 0, AG_NO_STR), put(p, 0, UNWRAPPED, __VA_ARGS__))

static const char *date_of(page *p, int64_t time)
{
    char date[AG_DATE_SIZE];
    size_t length = ag_date_format(date, time) - strlen("GMT");
    char *text = (char *)ag_arena_str(p->arena, (ag_str){date, length}).ptr, *separator = strchr(text, 'T');
    if (separator)
        *separator = ' ';
    return text;
}

static const char *figure(page *p, int64_t value, ag_figure_unit unit)
{
    return ag_figure_text(p->arena, (double)value, unit);
}

static const char *share(page *p, int64_t part, int64_t whole)
{
    return ag_figure_text(p->arena, whole > 0 ? (double)part / (double)whole : 0, AG_UNIT_SHARE);
}

static void put_head(page *p)
{
    const ag_diagnosis *d = p->diagnosis;
    put(p, 0, UNWRAPPED, "%.*s (%.*s%s%.*s)", AG_FMT(d->name), AG_FMT(d->app_id), d->attempt_id.ptr ? ", attempt " : "",
        AG_FMT(d->attempt_id));
    put(p, 0, UNWRAPPED, "User %.*s%s%.*s, from %s UTC for %s", AG_FMT(d->user), d->spark_version.len ? ", Spark " : "",
        AG_FMT(d->spark_version), date_of(p, d->start_time), figure(p, d->duration, AG_UNIT_MILLIS));
    put_text(p, 0, AG_NO_STR);
    put_prose(p, 0, 0, d->summary);
    AG_EACH (note, d->notes)
        put(p, 2, 4, "- %.*s", AG_FMT(*note));
}

static void put_advice(page *p, int indent, const ag_error_detail *error)
{
    if (error->frame.ptr && !ag_str_find(error->next_step, error->frame))
        put(p, indent, UNWRAPPED, "Your code: %.*s", AG_FMT(error->frame));
    if (error->next_step.ptr)
        put(p, indent, indent + 2, "Next step: %.*s", AG_FMT(error->next_step));
    if (error->settings.count)
        put_text(p, indent, AG_STR("Related settings:"));
    AG_EACH (setting, error->settings)
        put(p, indent + 2, UNWRAPPED, "%.*s=%.*s", AG_FMT(setting->key), AG_FMT(setting->value));
    ag_error_executor_list few = {error->executors.items, AG_MIN(error->executors.count, (size_t)SHOWN_EXECUTORS)};
    AG_EACH (executor, few) {
        if (executor->logs.count)
            put(p, indent, UNWRAPPED, "Logs of executor %.*s on %.*s:", AG_FMT(executor->id), AG_FMT(executor->host));
        AG_EACH (log, executor->logs)
            put(p, indent + 2, UNWRAPPED, "%.*s: %.*s", AG_FMT(log->key), AG_FMT(log->value));
    }
}

static void put_lines(page *p, int indent, ag_str text)
{
    for (ag_str line; ag_str_split(&text, '\n', &line);)
        put_text(p, indent, ag_str_ends(line, "\r") ? ag_str_head(line, line.len - 1) : line);
}

static void put_cause(page *p, const ag_root_cause *cause)
{
    put_heading(p, "%.*s: %.*s", AG_FMT(cause->heading), AG_FMT(cause->error.title));
    put_text(p, 2, cause->error.message);
    AG_EACH (wrapper, cause->error.wrappers)
        put(p, 4, UNWRAPPED, "within %.*s", AG_FMT(*wrapper));
    put_text(p, 0, AG_NO_STR);
    AG_EACH (sentence, cause->explanation)
        put(p, 2, 4, "- %.*s", AG_FMT(*sentence));
    put_text(p, 0, AG_NO_STR);
    if (cause->sql_text.len) {
        put(p, 2, UNWRAPPED, "Statement of %.*s:", AG_FMT(cause->user));
        put_lines(p, 4, cause->sql_text);
    }
    put_advice(p, 2, &cause->error);
}

static void put_group(page *p, size_t number, const ag_error_group *group)
{
    static const char *const roles[] = {[AG_ROLE_CAUSE] = "the cause",
                                        [AG_ROLE_SYMPTOM] = "a symptom",
                                        [AG_ROLE_FAILURE] = "another failure",
                                        [AG_ROLE_TOLERATED] = "failed no job",
                                        [AG_ROLE_HARMLESS] = "no fault"};
    const char *of =
        group->symptom_of == AG_NONE ? "" : ag_arena_printf(p->arena, " of %" PRId64, group->symptom_of + 1).ptr;
    put(p, 2, 5, "%zu. %.*s (%s%s): %s", number, AG_FMT(group->error.title), roles[group->role], of,
        ag_failed_work_text(p->arena, group));
    put_text(p, 5, group->role == AG_ROLE_CAUSE && group->pattern.len > 1 ? group->pattern : group->error.message);

    ag_str places = AG_STR("");
    ag_str_list hosts = {0};
    const ag_id_sample *samples[] = {&group->stages, &group->jobs, &group->executions};
    static const char *const nouns[] = {"stage", "job", "SQL execution"};
    for (size_t i = 0; i < AG_COUNT(samples); i++)
        if (samples[i]->count)
            places = ag_arena_printf(p->arena, "%s%s%s", places.ptr, places.len ? "; " : "",
                                     ag_ids_text(p->arena, *samples[i], nouns[i]));
    AG_EACH (host, group->hosts)
        AG_APPEND(p->arena, hosts, ag_arena_printf(p->arena, "%.*s (%" PRId64 ")", AG_FMT(host->key), host->value));
    if (group->host_count > (int64_t)hosts.count)
        AG_APPEND(p->arena, hosts,
                  ag_arena_printf(p->arena, "%" PRId64 " more", group->host_count - (int64_t)hosts.count));
    if (places.len)
        put(p, 5, 7, "In %s", places.ptr);
    if (hosts.count)
        put(p, 5, 7, "%s %s", group->error.kind == AG_ERROR_FETCH ? "From" : "On", ag_list_text(p->arena, hosts));
    if (number == 1 && !p->diagnosis->root_cause)
        put_advice(p, 5, &group->error);
}

static void put_errors(page *p)
{
    const ag_diagnosis *d = p->diagnosis;
    size_t shown = AG_MIN(d->groups.count, (size_t)SHOWN_GROUPS);
    if (shown)
        put_heading(p, "Errors by kind");
    for (size_t i = 0; i < shown; i++)
        put_group(p, i + 1, &d->groups.items[i]);
    if (d->group_count > (int64_t)shown)
        put(p, 2, 2, "and %" PRId64 " more", d->group_count - (int64_t)shown);
    if (d->timeline.count)
        put_heading(p, "Timeline (UTC)");
    AG_EACH (entry, d->timeline)
        put(p, 2, 27, "%s  %.*s", date_of(p, entry->time), AG_FMT(entry->text));
}

static void put_findings(page *p)
{
    ag_finding_list findings = p->diagnosis->findings.items;
    put_heading(p, "%s", findings.count ? "Findings, the costliest first" : "No findings");
    for (size_t i = 0; i < findings.count; i++) {
        const ag_finding *finding = &findings.items[i];
        ag_str_list costs = {0}, links = {0};
        if (finding->cost.wall_time)
            ag_add_sentence(p->arena, &costs, "%s of wall time", figure(p, finding->cost.wall_time, AG_UNIT_MILLIS));
        if (finding->cost.core_time)
            ag_add_sentence(p->arena, &costs, "%s of core time", figure(p, finding->cost.core_time, AG_UNIT_MILLIS));
        const double *money = finding->cost.saving.cost;
        ag_str currency = ag_str_or(p->diagnosis->findings.currency, AG_STR("in cost"));
        if (money && *money > 0)
            ag_add_sentence(p->arena, &costs, "%s %.*s", ag_amount_text(p->arena, *money), AG_FMT(currency));
        ag_str times = ag_arena_printf(p->arena, " (%" PRId64 " times)", finding->cost.occurrences);
        put(p, 2, 5, "%zu. %.*s%s%s%s", i + 1, AG_FMT(finding->title), finding->cost.occurrences > 1 ? times.ptr : "",
            costs.count ? ": about " : "", ag_list_text(p->arena, costs));
        put_prose(p, 5, 5, finding->statement);
        if (finding->call_site.len)
            put(p, 5, UNWRAPPED, "From %.*s", AG_FMT(ag_shorten_call_site(finding->call_site, WIDTH - 10, p->arena)));
        put(p, 5, 7, "Next step: %.*s", AG_FMT(finding->next_step));
        AG_EACH (link, finding->links)
            AG_APPEND(p->arena, links, link->label);
        if (links.count)
            put(p, 5, 7, "See %s", ag_list_text(p->arena, links));
    }
}

static int compare_durations(const void *left, const void *right)
{
    const ag_path_step *a = left, *b = right;
    return a->duration != b->duration ? AG_COMPARE(b->duration, a->duration) : AG_COMPARE(a->start, b->start);
}

static void put_path(page *p)
{
    enum { SHOWN_STEPS = 8, MAX_NAME = 60 };
    const ag_critical_path *path = &p->diagnosis->critical_path;
    ag_str waits = ag_arena_printf(p->arena, ", %s waiting to start them", figure(p, path->wait_time, AG_UNIT_MILLIS));
    put_heading(p, "Critical path: %s in stages%s, and %s on the driver alone",
                figure(p, path->stage_time - path->wait_time, AG_UNIT_MILLIS), path->wait_time ? waits.ptr : "",
                figure(p, path->driver_time - path->unknown_time, AG_UNIT_MILLIS));
    if (path->unknown_time)
        put(p, 2, 2, "The log does not show what ran for another %s.", figure(p, path->unknown_time, AG_UNIT_MILLIS));
    ag_path_step_list steps = {0};
    AG_EACH (step, path->steps)
        AG_APPEND(p->arena, steps, *step);
    AG_SORT(steps, compare_durations);
    steps.count = AG_MIN(steps.count, (size_t)SHOWN_STEPS);
    AG_SORT(steps, ag_compare_i64s); /* A step begins with its start. */
    AG_EACH (step, steps) {
        ag_str stage = ag_arena_printf(p->arena, "stage %" PRId64 ".%" PRId64 ": ", step->stage, step->attempt);
        put(p, 2, UNWRAPPED, "%9s %4s  %s%.*s", figure(p, step->duration, AG_UNIT_MILLIS),
            share(p, step->duration, path->duration), step->stage == AG_NONE ? "" : stage.ptr,
            AG_FMT(ag_shorten_call_site(step->name, MAX_NAME, p->arena)));
    }
    if (path->step_count > (int64_t)steps.count)
        put(p, 2, 2, "These are the longest of %s.", ag_count_text(p->arena, path->step_count, "step"));
}

/* Gives false if none is worth showing. */
static bool put_entries(page *p, const char *heading, ag_time_share_list entries)
{
    enum { SHOWN_ENTRIES = 5, MAX_NAME = 70 };
    const double least_share = 0.01;
    if (!entries.count || entries.items[0].share < least_share)
        return false;
    put_heading(p, "Task time by %s", heading);
    for (size_t i = 0; i < AG_MIN(entries.count, (size_t)SHOWN_ENTRIES) && entries.items[i].share >= least_share; i++) {
        const ag_time_share *entry = &entries.items[i];
        put(p, 2, UNWRAPPED, "%9s %4s  %.*s%s", ag_figure_text(p->arena, entry->time, AG_UNIT_MILLIS),
            ag_figure_text(p->arena, entry->share, AG_UNIT_SHARE),
            AG_FMT(entry->node == AG_NONE ? ag_shorten_call_site(entry->name, MAX_NAME, p->arena) : entry->name),
            entry->measured_time < AG_MEASURED_SHARE * entry->time ? " (apportioned)" : "");
    }
    return true;
}

static void put_profile(page *p)
{
    const ag_time_profile *profile = &p->diagnosis->findings.profile;
    if (put_entries(p, "operator", profile->operators) &&
        (double)profile->operator_time < AG_MEASURED_SHARE * (double)profile->task_time)
        put(p, 2, 2, "Plans account for %s of the task time.", share(p, profile->operator_time, profile->task_time));
    put_entries(p, "table", profile->tables);
    put_entries(p, "call site", profile->call_sites);
}

static void put_cores(page *p)
{
    const ag_core_account *cores = p->diagnosis->findings.cores;
    if (!cores) {
        put_heading(p, "Core-hours are unknown: the log was compacted, or lacks many of its stages.");
        return;
    }
    int decimals = (double)cores->held < AG_MILLIS_PER_HOUR ? 4 : 1;
    const ag_i64_entry parts[] = {{AG_STR("held"), cores->held},
                                  {AG_STR("used by tasks"), cores->used},
                                  {AG_STR("wasted: used by attempts that failed or were repeated"), cores->wasted},
                                  {AG_STR("idle"), cores->idle}};
    put_heading(p, "Core-hours");
    for (size_t i = 0; i < AG_COUNT(parts); i++)
        put(p, 2, UNWRAPPED, "%9.*f %4s  %s", decimals, (double)parts[i].value / AG_MILLIS_PER_HOUR,
            share(p, parts[i].value, cores->held), parts[i].key.ptr);
    const ag_findings *findings = &p->diagnosis->findings;
    if (findings->charge)
        put(p, 2, 4, "With the driver: %s", ag_charge_text(p->arena, findings->charge, findings->currency));
}

/* The trace is long, so it comes last. */
static void put_trace(page *p)
{
    const ag_diagnosis *d = p->diagnosis;
    const ag_error_group *first = d->groups.count ? d->groups.items : NULL;
    const ag_error_detail *error = d->root_cause ? &d->root_cause->error : first ? &first->error : NULL;
    if (!error || !error->trace.ptr || (!d->root_cause && first->role == AG_ROLE_HARMLESS))
        return;
    put_heading(p, "The error of %.*s in full", AG_FMT(error->place.link.label));
    put_lines(p, 2, error->trace);
}

void ag_print_diagnosis(const ag_diagnosis *diagnosis, ag_arena *arena, ag_buf *out)
{
    page p = {diagnosis, arena, out};
    put_head(&p);
    if (diagnosis->root_cause)
        put_cause(&p, diagnosis->root_cause);
    put_errors(&p);
    put_findings(&p);
    put_path(&p);
    put_profile(&p);
    put_cores(&p);
    put_trace(&p);
}
