/* Reads what a driver ran from its system property sun.java.command. */
#pragma once

#include "base/arena.h"

#define AG_JAVA_COMMAND "sun.java.command"

typedef struct {
    /* This is the script's file name, the main class, or else the jar's file name. It is absent if the command names
     * only a shell or a server, such as Spark's own or Livy's. */
    ag_str program;
    ag_str arguments; /* They are absent if the command has a form that is not known, or was redacted. */
} ag_java_command;

/* The texts are parts of the command, or in the arena. */
ag_java_command ag_parse_java_command(ag_str command, ag_arena *arena);

/* Returns whether a program is a file, and not a class. */
bool ag_program_is_file(ag_str program);
