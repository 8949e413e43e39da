/*
 * Finds and reads the source files that a profile names. A profile can name any path, so a file is
 * opened only if its real path lies under a root: the current directory, or one given with -I.
 * cg-annotate(1) gives the rules. Everything lasts as long as the pool.
 */
#ifndef VIEW_SOURCE_H
#define VIEW_SOURCE_H

#include <sys/stat.h>

#include "cli/cli.h"
#include "cli/pool.h"

/* From best to worst. */
enum source_status {
	SOURCE_FOUND,
	SOURCE_OUTSIDE, /* every root */
	SOURCE_UNREADABLE,
	SOURCE_MISSING,
	SOURCE_UNNAMED /* the code has no debug information */
};

struct source {
	uint32_t number;  /* from 0, in the order of source_named */
	cg_name name;     /* as first given */
	const char *tidy; /* the name less . and .. components; NULL if it is no path */
	const char *hint; /* a path that the user gave for it, to try first; or NULL */

	/* From source_find */
	enum source_status status;
	const char *path;       /* the real one, if it is found or outside */
	const char *short_path; /* the same from the current directory, if it is under that */
	const char *problem;    /* why it is unreadable */
	bool shared;            /* another name is as likely to mean this file */
	bool newer;             /* than the oldest profile given to sources_date */

	/* From source_read */
	struct cg_text text; /* the whole file, less a BOM; a NUL follows it */
	uint64_t line_count;

	/* For source*.c alone */
	struct source *namesake; /* the next one with the same last component */
	bool sought;
	size_t likeness; /* how many components of the name the path ends with */
	struct stat file;
	const uint32_t *line_starts;
};

struct sources;

/* The only root so far is the current directory. */
struct sources *sources_new(struct pool *pool, struct cg_names *names);
/* Adds the argument of a -I, before any search. If it is no directory, the error suits a note. */
bool sources_include(struct sources *sources, const char *directory, struct cg_error *error);
/* Takes note of when a profile was written. The path "-" is standard input. */
void sources_date(struct sources *sources, const char *profile);
bool is_newer_than_profile(const struct sources *sources, const struct stat *file);

/*
 * The source with this name, after --rename-file. Names that differ only in . and .. components are
 * one source. Name all of a profile's files before finding any: a/util.c and b/util.c compete.
 */
struct source *source_named(struct sources *sources, cg_name name);
uint32_t source_count(const struct sources *sources);
struct source *source_at(const struct sources *sources, uint32_t number);

/* Looks for the file, once, and opens nothing. Returns whether its status is SOURCE_FOUND. */
bool source_find(struct sources *sources, struct source *source);
/* Finds and reads it, once. A file that is binary or too large becomes SOURCE_UNREADABLE. */
bool source_read(struct sources *sources, struct source *source);
/* A line from 1, as raw bytes less its LF or CRLF. The bytes are NULL if none such was read. */
struct cg_text source_line(const struct source *source, uint64_t number);
/* Why it cannot be shown, in a few words. */
const char *source_excuse(const struct source *source);

#endif
