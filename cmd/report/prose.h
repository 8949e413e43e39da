/* What the reports for a terminal or a log share. */
#ifndef REPORT_PROSE_H
#define REPORT_PROSE_H

#include "print/table.h"

/* The width of "FAIL  " and of "note: ". */
enum { VERDICT_WIDTH = 6 };

/* Escapes the text. The style may be NULL. */
void put_styled(struct out *out, const char *style, const char *text);
/* Red for more, and green for less. */
const char *style_of(cg_cost change);
/* The columns that are left on a line, but never too few for a name. */
size_t room_after(const struct out *out, size_t used);
/* Escapes the text, goes on from column `indent`, breaks lines at blanks, and ends the last. */
void put_wrapped(struct out *out, size_t indent, const char *text);
void put_verdict(struct out *out, const char *verdict);
void put_note(struct out *out, const char *note);

/* After a blank line, a table that starts with the four columns that put_figures fills. */
struct table *open_change_table(struct out *out, const struct cg_names *names);
void put_figures(struct table *table, struct pool *pool, cg_cost before, cg_cost after);

#endif
