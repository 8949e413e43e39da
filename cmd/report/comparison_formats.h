/* One comparison in each format, for comparison.c and suite.c. */
#ifndef REPORT_COMPARISON_FORMATS_H
#define REPORT_COMPARISON_FORMATS_H

#include "print/json.h"
#include "report/comparison.h"
#include "report/markdown.h"

/* The first rows of a table, and how many more there are. */
struct shown_rows {
	const struct change_row **items;
	size_t count, more;
};

struct shown_rows objects_to_show(const struct comparison *comparison, size_t most);
/* Those over a limit come first. */
struct shown_rows rows_to_show(const struct comparison *comparison, size_t most);
/* In a pipe, text is cut to the width of a log unless --top asks for whole names. */
void choose_width(struct out *out, struct report_style style);

/* Among the details of a suite, tables are `brief` unless `top` says otherwise. */
enum { BRIEF_ROWS = 5 };

void comparison_text(struct out *out, const struct comparison *comparison, size_t top, bool brief);
/* `title` starts the first line, as ### does. */
void comparison_markdown(struct page *page, const struct comparison *comparison, size_t top,
                         bool brief, const char *title);
/* The keys, in an object that is open. */
void comparison_json(struct json *json, const struct comparison *comparison);
/* An object that gives before, after, delta and percent under each event. */
void json_changes(struct json *json, const char *key, const struct comparison *comparison,
                  const cg_cost *before, const cg_cost *after);

#endif
