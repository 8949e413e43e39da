/* Prints one comparison, or a suite of them. */
#ifndef REPORT_COMPARISON_H
#define REPORT_COMPARISON_H

#include "print/out.h"
#include "view/comparison.h"

enum report_format { REPORT_TEXT, REPORT_MARKDOWN, REPORT_JSON, REPORT_ANNOTATIONS };

struct report_style {
	enum report_format format;
	const char *tool;         /* names the format of JSON */
	size_t top;               /* lines of each table; 0 fits a screen or a comment */
	const char *record_again; /* for a suite: the command that renews its baselines; or NULL */
};

/* The most causes of one sign that a report shows, or 0 for all. */
size_t report_cause_count(struct report_style style);
/* Unless the format is text, notes also go to standard error. */
void report_comparison(struct out *out, struct report_style style,
                       const struct comparison *comparison);

struct benchmark {
	const char *name;
	/* One of these three is set. */
	const struct comparison *comparison;
	const struct cg_error *error;
	uint8_t only_side; /* CG_AFTER for one that was added, CG_BEFORE for one that was removed */

	const char *log;       /* with an error: lines to quote, such as the program's last; or NULL */
	struct cli_list notes; /* the caller's own */
};

/*
 * A suite's report has a row for each benchmark: errors, then failures, then the rest, each in the
 * order of adding. Only errors and failures get details. A note that several share is given once.
 */
struct suite_report;

struct suite_report *suite_report_new(struct out *out, struct report_style style);
/* Keeps nothing of the benchmark, whose pool can then be freed. An error also goes to stderr. */
void suite_report_add(struct suite_report *report, const struct benchmark *benchmark);
/* Prints and frees the report, and returns the exit status. The output stays open. */
int suite_report_finish(struct suite_report *report);

#endif
