/* What the tables of gprof and Ruby share: the flat table, and the making of entries. */
#ifndef REPORT_H
#define REPORT_H

#include "figure.h"

/* flat.c */

struct flat_row {
	cg_name name;
	uint64_t calls;
	struct figure percent, self, self_per_call, total_per_call;
	cg_cost self_cost, child_cost; /* in whole units, set by flat_settle */
};

struct flat {
	struct flat_row *rows;
	size_t count;
	size_t per_call_columns;
	int32_t per_call_exponent; /* -3 for ms/call */
	cg_cost cumulative;        /* of the last row */
};

void flat_read_heading(struct flat *flat, struct cg_text line);
/* Whether the line starts as a row does. */
bool is_flat_row(struct cg_text line);
void flat_read_row(struct import *import, struct flat *flat, struct cg_text line);
/* Whether the percentages fall short of 100 by more than rounding explains. */
bool flat_lacks_rows(const struct flat *flat);
/* The row's total per call, times its calls. */
struct figure flat_total(const struct flat *flat, const struct flat_row *row);
/* Works out each row's costs. `total` is the report's own figure for 100%. */
void flat_settle(struct flat *flat, cg_cost total, cg_cost unit);

/* report.c */

/* Adds the event for a measure, where NULL is time, and returns its unit as a figure's value. */
cg_cost report_measure(struct import *import, const struct cg_text *measure);
/* Escapes what a reader would take for an id or for one of Callgrind's marks. */
cg_function report_function(struct import *import, struct cg_text file, struct cg_text name);
void report_add(struct import *import, struct entry entry);
/* Calls whose caller the report does not name, and a cost whose callees it does not. */
void report_add_unnamed(struct import *import, cg_function function, uint64_t line, cg_cost calls,
                        cg_cost child_cost);

#endif
