/* The suite file. A mistake in it ends the tool, with its line. */
#ifndef GATE_SUITE_H
#define GATE_SUITE_H

#include "record/record.h"
#include "view/comparison.h"

/* A line `key = value`. */
struct setting {
	const char *key, *value;
	uint64_t line;
};

struct section {
	const char *name; /* empty for the lines before the first [name] */
	uint64_t line;
	struct setting *settings;
	size_t count;
};

/* The first section is the one with no name: sections.c */
struct section *read_sections(const char *path, size_t *count);
/* Only the names, and no mistake is minded. False if there is no such file. */
bool list_sections(const char *path, struct cli_list *names);

/* One benchmark, with the defaults filled in. */
struct entry {
	const char *name;
	struct recording recording;
	struct cli cli;
	struct comparison_request request;
};

struct suite {
	const char *path;
	const char *directory; /* empty, or with its last slash */
	const char *build;     /* or NULL */
	const char *baselines; /* as reached from the working directory */
	size_t top;
	struct entry *entries;
	size_t count;
};

struct suite suite_read(const char *path);
/* The index of the benchmark with this name, or the suite's count. */
size_t suite_find(const struct suite *suite, const char *name);
/* Exits unless the text is one command for sh, with any redirections: shell.c */
void check_run_line(const char *line);
/* Exits unless sh can parse it. */
void check_shell_syntax(const char *key, const char *line);

#endif
