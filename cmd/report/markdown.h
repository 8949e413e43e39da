/* A comment for a pull request. Whatever comes from a profile is set as code, and so is inert. */
#ifndef REPORT_MARKDOWN_H
#define REPORT_MARKDOWN_H

#include "print/out.h"

#define MARKDOWN_ARROW "→"

enum { MARKDOWN_NAME_WIDTH = 80, MARKDOWN_MOST_BYTES = 65000 /* GitHub takes 65,536 characters */ };

struct page {
	struct out *out;
	struct pool *pool; /* for the strings below */
	size_t size;
	bool full;
};

/* Writes whole lines, or nothing more once they would not fit. */
__attribute__((format(printf, 2, 3))) void page_put(struct page *page, const char *format, ...);
/* Any bytes as code, shortened to a width; safe in a table's cell. */
const char *page_code(struct page *page, struct cg_text text, size_t width);
const char *page_name(struct page *page, const char *name);
/* A quoted line that starts with the title. Words that could be markup are set as code. */
void page_note(struct page *page, const char *title, const char *note);
/* Starts a table of changes. `more` holds the titles of further columns, as in " File |". */
void page_titles(struct page *page, const char *first, const char *more);
/* The four cells under Before, After, Change and %. */
const char *page_figures(struct page *page, cg_cost before, cg_cost after);

#endif
