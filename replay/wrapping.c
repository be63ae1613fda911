/* The text is only searched, never parsed: it is a sample that may end anywhere, and need not be JSON. */
#include "replay/wrapping.h"

/* The first row whose marker is in the text names the shipper. */
static const struct {
    const char *marker, *name;
} shippers[] = {
    {"\"logEvents\"", "CloudWatch"},
    {"\"ingestionTime\"", "CloudWatch"},
    {"@message", "CloudWatch"},
    {"\"insertId\"", "Google Cloud Logging"},
    {"\"sourcetype\"", "Splunk"},
    {"\"@metadata\"", "Filebeat"},
    {"\"filebeat\"", "Filebeat"},
    {"\"@version\"", "Logstash"},
    {"\"kubernetes\"", "Fluentd or Fluent Bit"},
    {"\"tag\"", "Fluentd or Fluent Bit"},
    {"\t{\"", "Fluentd"},
    {"\"stream\":\"std", "Docker"},
    {" stdout F ", "Kubernetes"},
};

static ag_str skip_any(ag_str text, const char *set)
{
    while (text.len && ag_is_one_of(*text.ptr, set))
        text = ag_str_from(text, 1);
    return text;
}

static ag_str strip_end(ag_str text, const char *set)
{
    while (text.len && ag_is_one_of(text.ptr[text.len - 1], set))
        text.len--;
    return text;
}

/* Returns the text before the first "Event" key with a name of Spark's, however its quotes are escaped. */
static ag_str before_first_event(ag_str text)
{
    ag_str rest = text;
    for (const char *key; (key = ag_str_find(rest, AG_STR("\"Event")));) {
        rest = ag_str_from(text, (size_t)(key - text.ptr) + strlen("\"Event"));
        ag_str name = skip_any(rest, "\\\": ");
        if (ag_str_starts(name, "SparkListener") || ag_str_starts(name, "org.apache.spark.") ||
            ag_str_starts(name, "DBCEventLogging"))
            return ag_str_head(text, (size_t)(key - text.ptr));
    }
    return AG_NO_STR;
}

/* Returns the last key of the text. It goes into a command, so one with unusual characters is not given. */
static ag_str last_key(ag_str text)
{
    enum { MAX_KEY = 40 };
    while (text.len > 2 && !(ag_str_ends(text, "\":") || ag_str_ends(text, "\" :")))
        text.len--;
    text = strip_end(text, "\" :");
    size_t start = text.len;
    while (start && (ag_is_alphanumeric(text.ptr[start - 1]) || ag_is_one_of(text.ptr[start - 1], "_@.-")))
        start--;
    bool is_plain = start && start < text.len && text.ptr[start - 1] == '"' && text.len - start <= MAX_KEY;
    return is_plain ? ag_str_from(text, start) : AG_STR("KEY");
}

const char *ag_describe_wrapping(ag_str text, ag_arena *arena)
{
    ag_str before = before_first_event(text);
    if (!before.ptr)
        return NULL;
    const char *line_break = memrchr(before.ptr, '\n', before.len);
    ag_str line = ag_str_from(before, line_break ? (size_t)(line_break + 1 - before.ptr) : 0);
    line = skip_any(line, " \t\xEF\xBB\xBF");
    bool is_in_string = ag_str_ends(line, "\\"), is_in_csv = ag_str_ends(line, "\"");
    bool has_prefix =
        memchr(line.ptr, '{', line.len) && !ag_is_one_of(*line.ptr, "{\"") && !ag_str_starts(skip_any(line, "[ "), "{");
    const char *first_brace = memchr(has_prefix ? line.ptr : before.ptr, '{', has_prefix ? line.len : before.len);
    bool is_nested = first_brace && memchr(first_brace + 1, '{', (size_t)(before.ptr + before.len - first_brace - 1));

    const char *shipper = "a log shipper";
    for (size_t i = AG_COUNT(shippers); i--;)
        if (ag_str_find(text, ag_str_of(shippers[i].marker)))
            shipper = shippers[i].name;
    if (is_in_csv)
        return "the events are in a column of a CSV file: write that column alone, unquoted, one event a line";
    if (has_prefix && !is_nested)
        return ag_arena_printf(arena, "each event has a prefix from %s: remove it with: sed 's/^[^{]*//' FILE", shipper)
            .ptr;

    const char *filter = "-c '.. | objects | select(.Event)'";
    if (is_in_string) /* Docker keeps the line breaks, and splits a long line into several records. */
        filter = ag_arena_printf(arena, "%s '.. | .\"%.*s\"? | strings'", strcmp(shipper, "Docker") ? "-r" : "-j",
                                 AG_FMT(last_key(before)))
                     .ptr;
    if (is_nested || is_in_string)
        return ag_arena_printf(arena, "the events are in an envelope from %s: unwrap them with: %sjq %s%s", shipper,
                               has_prefix ? "sed 's/^[^{]*//' FILE | " : "", filter, has_prefix ? "" : " FILE")
            .ptr;
    if (ag_str_starts(skip_any(text, " \t\r\n\xEF\xBB\xBF"), "["))
        return "the events are in a JSON array, but a log has one event a line: convert it with: jq -c '.[]' FILE";
    if (first_brace && line_break > first_brace && !memchr(line.ptr, '{', line.len))
        return "the events are indented JSON, but a log has one event a line: convert it with: jq -c . FILE";
    return NULL;
}
