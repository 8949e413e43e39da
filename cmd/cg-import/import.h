/*
 * One import: lines in, a tree of stacks or a list of records out. Nothing here exits, unless
 * memory runs out. The first error is kept in the import, and ends its lines.
 */
#ifndef IMPORT_H
#define IMPORT_H

#include "cli/cli.h"
#include "cli/foreign.h"

#define UNKNOWN_NAME "[unknown]"

struct lines {
	struct cg_stream *stream;
	char *buffer;
	size_t room;
	struct cg_text unread;
	uint64_t bytes;
	uint64_t number; /* of the latest line */
	bool exhausted;  /* the file has no more to give, */
	bool broken;     /* though its compressed data did not end */
	bool unended;    /* the latest line had no newline */
};

/* A self cost, or with a callee a call. */
struct entry {
	cg_function function, callee;
	uint64_t line, callee_line;
	cg_cost calls, cost;
};

struct import {
	const char *label;
	bool partial; /* a report that is cut short is read as far as it is whole */
	struct lines lines;
	struct cg_names *names;

	bool failed, cut; /* `error` says why; when only `cut` is set, it is a warning */
	struct cg_error error;

	enum foreign_format format;
	bool format_given; /* not guessed */
	cg_name events[CG_MAX_EVENTS];
	size_t event_count;
	struct stacks *stacks; /* NULL for a report, which has entries of one event */
	struct entry *entries;
	size_t entry_count;
};

/* import.c */

/* By enum foreign_format, ending with NULL. */
extern const char *const format_names[];

/* FOREIGN_UNKNOWN lets the content tell the format. */
void import_read(struct import *import, int fd, enum foreign_format format);
void import_free(struct import *import);
__attribute__((format(printf, 4, 5))) void
import_fail(struct import *import, enum cg_error_kind kind, uint64_t line, const char *format, ...);
/* The input ends too early; `where` completes "the report ends". */
void import_cut(struct import *import, const char *where);
/* The latest line is not what was `expected`. */
void import_reject(struct import *import, struct cg_text line, const char *expected);
/* Interns a name, less its outer blanks. */
cg_name import_name(struct import *import, struct cg_text text);
/* Returns the new event's place. */
size_t import_event(struct import *import, struct cg_text name);

/* lines.c */

/* Returns the first bytes, which stay unread. */
struct cg_text lines_open(struct import *import, int fd);
/* The line lacks trailing blanks, and lasts until the next call. */
bool import_line(struct import *import, struct cg_text *line);
void lines_close(struct lines *lines);

/* The formats */

void read_gprof(struct import *import);
void read_perf(struct import *import);
void read_folded(struct import *import);
void read_ruby(struct import *import);

/* write.c */

bool import_write(struct import *import, struct cg_writer *writer, struct cg_error *error);

#endif
