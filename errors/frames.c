#include "errors/frames.h"

static const char *const library_packages[] = {"java.",
                                               "javax.",
                                               "jdk.",
                                               "sun.",
                                               "com.sun.",
                                               "scala.",
                                               "py4j.",
                                               "org.apache.",
                                               "org.sparkproject.",
                                               "io.netty.",
                                               "io.grpc.",
                                               "io.fabric8.",
                                               "io.delta.",
                                               "io.glutenproject.",
                                               "ai.rapids.",
                                               "com.nvidia.",
                                               "com.databricks.",
                                               "shaded.",
                                               "com.google.",
                                               "com.amazon",
                                               "software.amazon.",
                                               "com.microsoft.",
                                               "com.azure.",
                                               "com.ibm.",
                                               "com.fasterxml.",
                                               "org.json4s.",
                                               "org.codehaus.",
                                               "com.esotericsoftware.",
                                               "com.twitter.chill.",
                                               "com.univocity.",
                                               "net.razorvine.",
                                               "org.xerial.",
                                               "net.jpountz.",
                                               "com.github.luben.",
                                               "org.rocksdb.",
                                               "org.eclipse.",
                                               "org.slf4j.",
                                               "okhttp3.",
                                               "okio.",
                                               "reactor.",
                                               "org.postgresql.",
                                               "com.mysql.",
                                               "org.mariadb.",
                                               "oracle.",
                                               "org.h2.",
                                               "org.sqlite.",
                                               "net.snowflake.",
                                               "com.zaxxer.",
                                               "com.mongodb.",
                                               "com.datastax.",
                                               "org.elasticsearch.",
                                               "org.opensearch.",
                                               "io.confluent.",
                                               "redis.clients.",
                                               "org.datanucleus."};

static const char *const library_paths[] = {"/pyspark/",     "/py4j/",   "-packages/",  "/lib/python",
                                            "/lib64/python", "<frozen ", "/databricks/"};

/* A frame is "MODULE/CLASS.METHOD(FILE:LINE)", and the module is optional. */
static bool is_users_jvm_frame(ag_str frame)
{
    ag_str rest = frame, name = frame;
    ag_str_split(&rest, '(', &name);
    if (!rest.len || !memchr(rest.ptr, ':', rest.len)) /* Generated and native code have no line. */
        return false;
    const char *slash = name.len ? memrchr(name.ptr, '/', name.len) : NULL;
    if (slash)
        name = ag_str_from(name, (size_t)(slash - name.ptr) + 1);
    for (size_t i = 0; i < AG_COUNT(library_packages); i++)
        if (ag_str_starts(name, library_packages[i]))
            return ag_str_starts(name, "org.apache.spark.examples.");
    return true;
}

/* PySpark's rdd.py shows by the function that chains an RDD's steps, wherever it is installed. Gives `File "PATH"`. */
static ag_str rdd_module_in(ag_str trace)
{
    for (ag_str line, file; ag_str_split(&trace, '\n', &line);) {
        line = ag_str_trim(line);
        if (ag_str_ends(line, ", in pipeline_func") && ag_str_split(&line, ',', &file) &&
            ag_str_ends(file, "/rdd.py\""))
            return file;
    }
    return AG_NO_STR;
}

static bool is_users_python_frame(ag_str frame, ag_str rdd_module)
{
    if (rdd_module.len && ag_str_find(frame, rdd_module))
        return false;
    for (size_t i = 0; i < AG_COUNT(library_paths); i++)
        if (ag_str_find(frame, ag_str_of(library_paths[i])))
            return false;
    return true;
}

/* Python lists the innermost frame last. The JVM lists it first, under the last cause. */
ag_str ag_user_frame(ag_str trace)
{
    ag_str python = AG_NO_STR, jvm = AG_NO_STR, context = AG_NO_STR, rdd_module = rdd_module_in(trace), line;
    bool wants_jvm_frame = true, follows_context = false;
    while (ag_str_split(&trace, '\n', &line)) {
        ag_str text = ag_str_trim(line);
        if (follows_context && text.len && !context.ptr)
            context = text;
        follows_context = ag_str_ends(text, "\" was called from"); /* Spark 4 names the DataFrame call of an error. */
        if (ag_str_starts(text, "File \"") && is_users_python_frame(text, rdd_module)) {
            python = text;
        } else if (ag_str_starts(line, "Caused by: ")) {
            wants_jvm_frame = true;
        } else if (ag_str_starts(text, "Suppressed: ")) {
            wants_jvm_frame = false;
        } else if (wants_jvm_frame && ag_str_starts(line, "\tat ") && is_users_jvm_frame(ag_str_from(text, 3))) {
            jvm = ag_str_from(text, 3);
            wants_jvm_frame = false;
        }
    }
    return ag_str_or(python, ag_str_or(context, jvm));
}
