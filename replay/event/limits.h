/* What a log may hold. Each is far above what Spark writes, and bounds the memory or time that a file can claim. */
#pragma once

/* A line past one of these is skipped, and reported. */
enum {
    AG_MAX_LINE_MIB = 512,
    AG_MAX_DEPTH = 50000,        /* An SQL plan takes two levels an operator. */
    AG_MAX_LIST_MIB = 128,       /* It bounds an event's list items: "{}," may become a struct of 300 bytes. */
    AG_MAX_TREE_VALUES = 500000, /* It bounds a line left to json-c, which takes up to 800 bytes a value. */
};

/* A log past one of these is refused. */
enum {
    AG_FREE_TEXT_MIB = 1024, /* A file may expand to this, and to AG_MAX_EXPANSION times its size on top. */
    AG_MAX_EXPANSION = 1000,
    AG_MAX_STRAY_LINES = 1000000, /* So many lines in a row may be something other than events. */
    AG_MAX_ID_BYTES = 1024,       /* It applies to application and attempt ids. */
    AG_MAX_HEAD_KIB = 1024,       /* The listing holds the name, user, Spark version and ACLs in this much. */
};
