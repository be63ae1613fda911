/* Takes apart the text in which Spark prints an operator. Spark quotes no literal and cuts long values, so each
 * function gives nothing where it might otherwise give something wrong. All take time linear in the text. */
#pragma once

#include "schemas/schema.h"

/* Moves the text up to the next comma outside brackets from *rest to *part, trimmed. False once *rest is used up. */
bool ag_next_argument(ag_str *rest, ag_str *part);

/* Gives what is inside the first bracket of this sort, '(' or '['. It is absent if the bracket never closes. */
ag_str ag_bracketed(ag_str text, char opening);

/* Gives the value in "..., Label: value, Next: ...". It is absent unless the label occurs exactly once. */
ag_str ag_labelled(ag_str text, const char *label);

bool ag_is_cut(ag_str text);

/* Drops what Spark adds to a column's name, as in "amount#12L". */
ag_str ag_without_ids(ag_str text, ag_arena *arena);

/* Lists the items of "a#1, b#2" without their ids. The list is absent if the text is absent or cut. */
ag_str_list ag_item_list(ag_str text, ag_arena *arena);

/* Whether the expression has this name as a whole word. */
bool ag_mentions(ag_str expression, ag_str name);

bool ag_is_table_name(ag_str text); /* such as db.sales or `db`.`sales` */
