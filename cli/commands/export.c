#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/single_log.h"
#include "server/core/export.h"

typedef struct {
    const char *format, *output;
} export_settings;

static const ag_option option_rows[] = {
    {"format", AG_OPTION_TEXT, offsetof(export_settings, format), "FORMAT",
     .help = "arrow, ndjson or csv; without it, what the output's name ends in, or else arrow"},
    {"output", AG_OPTION_TEXT, offsetof(export_settings, output), "FILE", .help = "write here, not to standard output"},
    {0},
};

static const char *const foreign_endings[] = {".parquet", ".feather", ".orc", ".avro", ".xlsx",
                                              ".tsv",     ".gz",      ".zst", ".zip"};

static bool find_format(const char *name, ag_export_format *format)
{
    for (*format = 0; *format < ag_export_format_type.count; ++*format)
        if (!strcasecmp(name, ag_export_format_type.names[*format]))
            return true;
    *format = AG_AS_NDJSON;
    return !strcasecmp(name, "jsonl");
}

static bool choose_format(const export_settings *settings, ag_export_format *format, ag_error *err)
{
    const char *dot = settings->output ? strrchr(settings->output, '.') : NULL;
    if (settings->format && !find_format(settings->format, format))
        return ag_fail(err, AG_BAD_REQUEST, "--format takes arrow, ndjson or csv, not \"%s\"", settings->format);
    for (size_t i = 0; i < AG_COUNT(foreign_endings) && dot && !settings->format; i++)
        if (!strcasecmp(dot, foreign_endings[i]))
            return ag_fail(err, AG_BAD_REQUEST, "an export is arrow, ndjson or csv, not %s; --format chooses one", dot);
    if (!settings->format && !(dot && find_format(dot + 1, format)))
        *format = AG_AS_ARROW;
    return *format != AG_AS_JSON || ag_fail(err, AG_BAD_REQUEST, "an export is arrow, ndjson or csv; `get` gives JSON");
}

/* Makes the file standard output. */
static bool open_output(const char *path, const char *log, ag_error *err)
{
    int fd = ag_output_file_open(path, "--output", log, err);
    bool is_open = fd >= 0 && (dup2(fd, STDOUT_FILENO) >= 0 || ag_fail_errno(err, "cannot write %s", path));
    if (fd > STDOUT_FILENO)
        close(fd);
    return is_open;
}

/* A partial table must not pass for a whole one. */
static void discard_output(const char *path)
{
    struct stat file;
    if (!lstat(path, &file) && S_ISREG(file.st_mode))
        unlink(path);
}

static bool write_rows(const ag_single_log *log, const char *output, ag_str target, ag_error *err)
{
    if (output && !open_output(output, log->path, err))
        return false;
    bool is_written = ag_single_log_print(log, target, err);
    if (output && !is_written)
        discard_output(output);
    return is_written;
}

/* Of a repeated parameter the first counts, so what the user's own query says stays. */
static bool make_target(ag_single_log *log, const char *resource, ag_export_format format, ag_buf *target,
                        ag_error *err)
{
    const ag_route *route = ag_single_log_route(log, resource, target, err);
    if (!route)
        return false;
    if (!ag_has_exports(route, &log->arena))
        return ag_fail(err, AG_BAD_REQUEST, "\"%s\" has no list to export; `get` prints it", resource);
    ag_buf_printf(target, "%cformat=%s&%s", strchr(resource, '?') ? '&' : '?', ag_export_format_type.names[format],
                  ag_export_query(route));
    return true;
}

static bool export(void *given, ag_words operands, ag_error *err)
{
    const export_settings *settings = given;
    ag_single_log log = {operands.items[0]};
    ag_export_format format = AG_AS_ARROW;
    ag_buf target = {0};
    bool is_written = choose_format(settings, &format, err) && ag_single_logs_open(&log, 1, err) &&
                      make_target(&log, operands.count > 1 ? operands.items[1] : "tasks", format, &target, err) &&
                      write_rows(&log, settings->output, ag_buf_str(&target), err);
    ag_buf_free(&target);
    ag_single_log_close(&log);
    return is_written;
}

const ag_command ag_export_command = {
    .name = "export",
    .operands = "LOG [RESOURCE]",
    .summary = "Writes a list of one event log as Arrow, NDJSON or CSV.\n\n" AG_LOG_HELP "\n"
               "RESOURCE is a route as `get` takes it, such as jobs, sql or 'tasks?status=failed'; without one, all\n"
               "tasks. A route that has pages gives every row, unless its query has a length.",
    .min_operands = 1,
    .max_operands = 2,
    .takes_logs = true,
    .settings_size = sizeof(export_settings),
    .groups = {{option_rows}},
    .run = export,
};
