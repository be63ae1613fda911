#include "errors/trace.h"

#include "schemas/schema.h"

enum { MAX_PREAMBLE = 2000 };

/* The causes of these errors say less than they do, so the chain ends at them. */
static const char *const chain_ends[] = {"Could not execute broadcast", "Not enough memory to build and broadcast",
                                         "Python worker exited unexpectedly", "Python worker failed to connect back",
                                         "CommitStateUnknownException"};

/* Returns what follows the first `mark` within `reach` bytes, or an absent text. */
static ag_str after(ag_str text, const char *mark, size_t reach)
{
    const char *found = ag_str_find(ag_str_head(text, reach), ag_str_of(mark));
    return found ? ag_str_from(text, (size_t)(found - text.ptr) + strlen(mark)) : AG_NO_STR;
}

static ag_str before(ag_str text, const char *mark)
{
    const char *found = ag_str_find(text, ag_str_of(mark));
    return found ? ag_str_head(text, (size_t)(found - text.ptr)) : text;
}

static bool mentions(ag_str line, const char *part)
{
    return after(line, part, MAX_PREAMBLE).ptr;
}

static int64_t leading_number(ag_str text)
{
    size_t length = 0;
    while (length < text.len && ag_is_digit(text.ptr[length]))
        length++;
    int64_t number;
    return ag_str_to_i64(ag_str_head(text, length), &number) ? number : AG_NONE;
}

/* Skips "Job aborted due to stage failure: ... Lost task 1.3 in stage 6.0 (TID 28) (host executor 2): ". */
static ag_str skip_preamble(ag_str text, ag_error_text *error)
{
    static const char opening[] = "Job aborted due to stage failure:";
    if (!mentions(ag_str_first_line(ag_str_head(text, MAX_PREAMBLE)), opening))
        return text;
    text = after(text, opening, SIZE_MAX);
    ag_str barrier_task = after(text, "Stage failed because barrier task ", MAX_PREAMBLE);
    if (barrier_task.ptr) /* Its error begins on the next line. */
        return ag_str_trim(ag_str_or(after(barrier_task, "\n", MAX_PREAMBLE), text));
    /* Spark does not retry a task whose output file exists, and words that in another way. */
    bool is_unwritable = mentions(ag_str_first_line(text), ") can not write to output file: ");
    ag_str stage = after(is_unwritable ? text : after(text, "Lost task ", MAX_PREAMBLE), " in stage ", MAX_PREAMBLE);
    ag_str task = after(stage, "(TID ", MAX_PREAMBLE),
           rest = after(task, is_unwritable ? "file: " : "): ", MAX_PREAMBLE);
    if (!rest.ptr)
        return ag_str_trim(ag_str_or(after(text, "Most recent failure reason:", MAX_PREAMBLE), text));
    error->stage = leading_number(stage);
    error->attempt = leading_number(after(stage, ".", MAX_PREAMBLE));
    error->task = leading_number(task);
    return ag_str_trim(rest);
}

/* Skips "FetchFailed(BlockManagerId(1, host, 7337, None), shuffleId=0, ..., message=". */
static ag_str skip_fetch_address(ag_str text, ag_error_text *error)
{
    if (!ag_str_starts(text, "FetchFailed("))
        return text;
    error->shape = AG_SHAPE_FETCH;
    ag_str address = after(ag_str_first_line(text), "(BlockManagerId(", MAX_PREAMBLE);
    if (ag_str_split(&address, ',', &error->executor) && ag_str_split(&address, ',', &error->host))
        error->host = ag_str_trim(error->host);
    return ag_str_trim(ag_str_or(after(text, "message=", MAX_PREAMBLE), text));
}

/* A chain that is too long loses its middle. */
static void add_line(ag_error_text *error, ag_str line)
{
    line = ag_str_trim(before(line, "\tat ")); /* Spark 2 puts a whole trace on one line. */
    if (error->depth && ag_str_eq(line, error->line))
        return;
    error->depth += error->depth < AG_MAX_CHAIN;
    error->line = error->chain[error->depth - 1] = line;
}

static void add_loss(ag_error_text *error, ag_str reason)
{
    error->shape = AG_SHAPE_LOSS;
    error->loss = ag_parse_loss(reason);
    add_line(error, error->loss.line);
}

static bool ends_chain(ag_str line)
{
    for (size_t i = 0; i < AG_COUNT(chain_ends); i++)
        if (mentions(line, chain_ends[i]))
            return true;
    return false;
}

static bool opens_traceback(ag_str line)
{
    return ag_str_ends(ag_str_trim(line), "Traceback (most recent call last):");
}

/* Reads the exception that begins the text, and moves past its line. Returns false if nothing after it matters. */
static bool take_exception(ag_str *text, bool is_python, ag_error_text *error)
{
    *text = skip_fetch_address(skip_preamble(*text, error), error);
    if (ag_str_starts(*text, "ExecutorLostFailure (executor ")) {
        ag_str whole = before(*text, "\nDriver stacktrace:");
        error->executor = before(after(whole, "(executor ", SIZE_MAX), " ");
        add_loss(error, ag_str_or(after(whole, " Reason: ", MAX_PREAMBLE), whole));
        return false;
    }
    ag_str line = ag_str_first_line(*text);
    if (opens_traceback(line))
        return true;
    *text = after(*text, "\n", SIZE_MAX);
    add_line(error, line);
    if (mentions(line, "Exception: Velox")) /* Velox gives its message some lines further down. */
        add_line(error, ag_str_first_line(ag_str_or(after(*text, "Reason: ", MAX_PREAMBLE), line)));
    if (mentions(line, "FetchFailedException"))
        error->shape = AG_SHAPE_FETCH;
    else if (is_python && !ag_str_starts(line, "py4j.")) /* Py4J only hands on what the JVM threw. */
        error->shape = AG_SHAPE_PYTHON;
    return !ends_chain(line);
}

static bool is_indented(ag_str line)
{
    return !line.len || (unsigned char)line.ptr[0] <= ' ';
}

ag_error_text ag_read_error(ag_str text)
{
    ag_error_text error = {.stage = AG_NONE, .attempt = AG_NONE, .task = AG_NONE};
    ag_str rest = ag_str_trim(text), line;
    bool goes_on = take_exception(&rest, false, &error), is_in_traceback = false;
    for (ag_str here = rest; goes_on && ag_str_split(&rest, '\n', &line); here = rest) {
        if (is_indented(line))
            continue;
        if (opens_traceback(line)) {
            is_in_traceback = true;
            continue;
        }
        /* What follows a Python exception is the JVM's trouble with the worker that died of it. */
        bool is_cause = error.shape != AG_SHAPE_PYTHON && ag_str_starts(line, "Caused by: ");
        bool is_from_py4j = ag_str_starts(error.line, "py4j.") && ag_str_starts(line, ": ");
        bool is_message = ag_str_ends(error.line, ":"); /* The message began with a line break. */
        if (is_in_traceback || is_cause || is_from_py4j || is_message) {
            rest = is_cause || is_from_py4j ? after(here, ": ", SIZE_MAX) : here;
            goes_on = take_exception(&rest, is_in_traceback, &error);
            is_in_traceback = false;
        }
    }
    if (!error.depth)
        add_line(&error, ag_str_first_line(text));
    return error;
}

ag_error_text ag_read_loss(ag_str reason)
{
    ag_error_text error = {.stage = AG_NONE, .attempt = AG_NONE, .task = AG_NONE};
    add_loss(&error, reason);
    return error;
}

ag_str ag_error_first_line(ag_str text)
{
    ag_str line = ag_str_first_line(text);
    return opens_traceback(line) ? ag_read_error(text).chain[0] : line;
}

bool ag_is_shutdown(ag_str line)
{
    return mentions(line, "SparkContext was shut down") || mentions(line, "SparkContext has been shutdown");
}

bool ag_is_cancel(ag_str line)
{
    if (ag_is_shutdown(line))
        return false;
    return mentions(line, "SPARK_JOB_CANCELLED") || ag_str_starts(line, "java.lang.InterruptedException") ||
           (!mentions(line, "stage failure") && mentions(line, "Job ") && mentions(line, " cancelled"));
}

bool ag_is_superseded(ag_str text)
{
    ag_str line = ag_str_first_line(text);
    return ag_str_ends(line, "another attempt succeeded") || ag_str_starts(line, "TaskCommitDenied") ||
           ag_str_starts(line, "org.apache.spark.executor.CommitDeniedException");
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

ag_str ag_error_class(ag_str message)
{
    const char *start = message.ptr;
    ag_str before;
    while (ag_str_split(&message, '[', &before) && message.len) {
        size_t length = 0;
        bool has_underscore = false;
        for (; length < message.len; length++) {
            char c = message.ptr[length];
            if (!is_upper(c) && c != '_' && !(length && (c == '.' || ag_is_digit(c))))
                break;
            has_underscore |= c == '_';
        }
        /* Nearly every class has an underscore, which tells it from [INFO] or a column's name in a plan. */
        if (length < message.len && message.ptr[length] == ']' && length > 2 &&
            (has_underscore || message.ptr == start + 1))
            return ag_str_head(message, length);
    }
    return AG_NO_STR;
}

ag_str ag_innermost_class(const ag_error_text *error)
{
    ag_str found = AG_NO_STR;
    for (size_t i = 0; i < error->depth; i++)
        found = ag_str_or(ag_error_class(error->chain[i]), found);
    return found;
}
