/* Tells from its first bytes what a file is. */
#ifndef CLI_FOREIGN_H
#define CLI_FOREIGN_H

#include <string.h>

#include "cg.h"

/* cg-import reads those before FOREIGN_UNKNOWN. */
enum foreign_format {
	FOREIGN_GPROF,
	FOREIGN_PERF,
	FOREIGN_FOLDED,
	FOREIGN_RUBY,
	FOREIGN_UNKNOWN,
	FOREIGN_CALLGRIND,
	FOREIGN_UNREADABLE /* known, but it takes another program to read it */
};

enum foreign_format foreign_recognise(struct cg_text opening);

/* Names the cause when the input is of some other format, or returns NULL. */
const char *cli_explain_foreign(struct cg_text opening);

/* The marks of a format, which its importer looks for too. Lines come without outer blanks. */

/* time seconds seconds calls ms/call ms/call name */
bool is_flat_heading(struct cg_text line);
/* index % time self children called name */
bool is_graph_heading(struct cg_text line);
/* %self total self wait child calls name */
bool is_ruby_prof_heading(struct cg_text line);
/* 605.130332: */
bool is_perf_time(struct cg_text word);
bool is_comment(struct cg_text line);
/* Splits `a;b;c 12` or `a;b;c 1.5`. The count may be too large. */
bool split_folded(struct cg_text line, struct cg_text *stack, struct cg_text *count);

/* Reports are often read from the right, for which cg.h has too little. */

static inline const char *text_end(struct cg_text text)
{
	return text.bytes + text.size;
}

static inline struct cg_text trim_start(struct cg_text text)
{
	return cg_text_from(text, cg_count_leading(text, cg_is_blank));
}

static inline struct cg_text trim_end(struct cg_text text)
{
	return (struct cg_text){text.bytes, text.size - cg_count_trailing(text, cg_is_blank)};
}

static inline struct cg_text take_trailing(struct cg_text *text, bool (*accepts)(char))
{
	const size_t size = cg_count_trailing(*text, accepts);

	text->size -= size;
	return (struct cg_text){text_end(*text), size};
}

#endif
