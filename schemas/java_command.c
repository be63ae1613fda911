/* The JVM joins its arguments with spaces, so a value with a space in it looks like several words. A word counts as a
 * program only if it has the form of one, which also keeps a stray part of a password out. */
#include "schemas/java_command.h"

enum { MAX_PROGRAM = 200 };

/* These classes run somebody else's code, so they say nothing about it. */
static const char *const launchers[] = {
    "org.apache.spark.deploy.",   "org.apache.spark.repl.",
    "org.apache.spark.sql.hive.", "org.apache.spark.sql.connect.",
    "org.apache.hive.spark.",     "org.apache.kyuubi.",
    "org.apache.livy.",           "org.apache.toree.",
    "org.apache.zeppelin.",       "com.amazonaws.services.glue.",
    "com.databricks.backend.",    "com.google.cloud.hadoop.services.",
    "spark.jobserver.",           "sparklyr.",
};

static bool is_any(ag_str word, bool (*test)(ag_str, const char *), const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (test(word, texts[i]))
            return true;
    return false;
}

#define IS_ANY(word, test, ...) \
    is_any(word, test, (const char *[]){__VA_ARGS__}, AG_COUNT(((const char *[]){__VA_ARGS__})))

bool ag_program_is_file(ag_str program)
{
    return IS_ANY(program, ag_str_ends, ".py", ".jar", ".R", ".r", ".scala", ".sql", ".hql");
}

static ag_str as_file(ag_str path)
{
    const char *slash = path.len ? memrchr(path.ptr, '/', path.len) : NULL;
    ag_str name = ag_str_from(path, slash ? (size_t)(slash + 1 - path.ptr) : 0);
    return ag_program_is_file(name) && name.len <= MAX_PROGRAM ? name : AG_NO_STR;
}

static ag_str as_class(ag_str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!ag_is_alphanumeric(word.ptr[i]) && !ag_is_one_of(word.ptr[i], "._$"))
            return AG_NO_STR;
    bool is_launcher = is_any(word, ag_str_starts, launchers, AG_COUNT(launchers));
    return word.len && word.len <= MAX_PROGRAM && !is_launcher ? word : AG_NO_STR;
}

/* Takes the first word from the text. */
static ag_str next_word(ag_str *text)
{
    ag_str word = AG_NO_STR;
    ag_str_split(text, ' ', &word);
    return word;
}

/* Returns the word after the first occurrence of an option. */
static ag_str option_value(ag_str words, const char *option)
{
    for (ag_str word; ag_str_split(&words, ' ', &word);)
        if (ag_str_is(word, option))
            return next_word(&words);
    return AG_NO_STR;
}

/* The form is SparkSubmit OPTIONS... RESOURCE ARGUMENTS... */
static ag_java_command parse_submit(ag_str rest)
{
    ag_str main_class = AG_NO_STR, option = AG_NO_STR;
    for (ag_str word; ag_str_split(&rest, ' ', &word);) {
        if (option.ptr) {
            main_class = ag_str_is(option, "--class") ? word : main_class;
            option = AG_NO_STR;
        } else if (ag_str_starts(word, "--class=")) {
            main_class = ag_str_from(word, strlen("--class="));
        } else if (ag_str_starts(word, "-")) {
            bool takes_value = ag_str_starts(word, "--") && !memchr(word.ptr, '=', word.len) &&
                               !IS_ANY(word, ag_str_is, "--verbose", "--supervise", "--load-spark-defaults");
            option = takes_value ? word : AG_NO_STR;
        } else if (IS_ANY(word, ag_str_is, "spark-shell", "pyspark-shell", "sparkr-shell", "spark-internal")) {
            ag_str script =
                ag_str_or(option_value(rest, "-f"), ag_str_or(option_value(rest, "-I"), option_value(rest, "-i")));
            return (ag_java_command){ag_str_or(as_file(script), as_class(main_class)), ag_str_or(rest, AG_STR(""))};
        } else if (as_file(word).ptr) {
            bool has_class = main_class.ptr && ag_str_ends(word, ".jar");
            return (ag_java_command){has_class ? as_class(main_class) : as_file(word), ag_str_or(rest, AG_STR(""))};
        }
    }
    return (ag_java_command){as_class(main_class)};
}

/* In YARN's cluster mode each argument follows an --arg, and --properties-file comes after them. */
static ag_java_command parse_yarn(ag_str words, ag_arena *arena)
{
    ag_str script = ag_str_or(option_value(words, "--primary-py-file"), option_value(words, "--primary-r-file"));
    ag_str program = ag_str_or(as_file(script), as_class(option_value(words, "--class")));
    char *arguments = ag_arena_take(arena, words.len + 1);
    size_t length = 0;
    bool has_begun = false, follows_arg = false;
    for (ag_str word; ag_str_split(&words, ' ', &word) && (follows_arg || !ag_str_is(word, "--properties-file"));) {
        follows_arg = !follows_arg && ag_str_is(word, "--arg");
        has_begun |= follows_arg;
        if (!has_begun || follows_arg)
            continue;
        memcpy(arguments + length, word.ptr, word.len);
        length += word.len;
        arguments[length++] = ' ';
    }
    return (ag_java_command){program, {arguments, length ? length - 1 : 0}};
}

ag_java_command ag_parse_java_command(ag_str command, ag_arena *arena)
{
    ag_str main_class = next_word(&command);
    if (ag_str_is(main_class, "org.apache.spark.deploy.SparkSubmit"))
        return parse_submit(command);
    if (ag_str_is(main_class, "org.apache.spark.deploy.yarn.ApplicationMaster"))
        return parse_yarn(command, arena);
    if (ag_str_is(main_class, "org.apache.spark.deploy.worker.DriverWrapper")) {
        next_word(&command); /* The worker's URL and the jar come before the class. */
        next_word(&command);
        main_class = next_word(&command);
    }
    ag_str program = ag_str_or(as_file(main_class), as_class(main_class));
    return (ag_java_command){program, program.ptr ? ag_str_or(command, AG_STR("")) : AG_NO_STR};
}
