/* The tables of a store, and the version that stands for their layout. */
#pragma once

#include "schemas/schema.h"

/* Raise it with every change to what a store holds for a given log. A store of another version is rebuilt. */
enum { AG_STORE_VERSION = 1 };

typedef enum { AG_META } ag_table;
