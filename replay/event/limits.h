/* What a log may hold. Each is far above what Spark writes, and bounds the memory or time that a file can claim. */
#pragma once

/* A line past one of these is skipped, and reported. */
enum {
    AG_MAX_LINE_MIB = 512,
    AG_MAX_DEPTH = 50000,        /* an SQL plan takes two levels an operator */
    AG_MAX_LIST_MIB = 128,       /* of an event's list items: "{}," may become a struct of 300 bytes */
    AG_MAX_TREE_VALUES = 500000, /* in a line that is left to json-c, which takes up to 800 bytes for each */
};

/* A log past one of these is refused. */
enum {
    AG_FREE_TEXT_MIB = 1024, /* a file may expand to this, and to AG_MAX_EXPANSION times its size on top */
    AG_MAX_EXPANSION = 1000,
    AG_MAX_STRAY_LINES = 1000000, /* in a row, that are no events */
    AG_MAX_ID_BYTES = 1024,       /* of an application or attempt */
    AG_MAX_HEAD_KIB = 1024,       /* of its name, user, Spark version and ACLs together, which the listing holds */
};
