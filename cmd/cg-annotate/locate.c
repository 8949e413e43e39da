/*
 * Finds the file that a profile means by a name. A profile can name any path, so a file counts as
 * found only if its real path lies under a root. Nothing is opened here.
 */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "annotate.h"

/* The longest ending of a name that is looked for under the roots. */
enum { MOST_COMPONENTS = 32 };

static void add_root(struct report *report, const char *given, bool included)
{
	char *real = realpath(given, NULL);
	struct stat status;

	if (!real || stat(real, &status) != 0 || !S_ISDIR(status.st_mode)) {
		cli_note("cannot look for sources in %s: %s", given, strerror(real ? ENOTDIR : errno));
		return;
	}
	report->roots = cli_grow(report->roots, report->root_count, sizeof *report->roots);
	report->roots[report->root_count++] = (struct root){real, included};
}

void find_roots(struct report *report, struct cli_list includes)
{
	/* callgrind_annotate spells it -I=DIR. */
	for (size_t i = 0; i < includes.count; i++)
		add_root(report, includes.items[i] + (*includes.items[i] == '='), true);
	add_root(report, ".", false);
}

static bool is_allowed(const struct report *report, const char *real)
{
	for (size_t i = 0; i < report->root_count; i++)
		if (path_under(real, report->roots[i].real))
			return true;
	return false;
}

const char *shown_path(const struct report *report, const struct source *source)
{
	for (size_t i = 0; i < report->root_count; i++)
		if (!report->roots[i].included && path_under(source->path, report->roots[i].real))
			return path_under(source->path, report->roots[i].real);
	return source->path;
}

/* Takes the file at this path for the source, unless it has a better one. True if it is found. */
static bool try_path(const struct report *report, struct source *source, const char *path,
                     bool is_guess)
{
	struct stat file;

	if (stat(path, &file) != 0)
		return false;
	/* With the real file in sight, a local one that merely has its name must be a copy. */
	if (is_guess && source->status == SOURCE_OUTSIDE && file.st_size != source->file.st_size)
		return false;

	char *real = realpath(path, NULL);
	const enum source_status status = !real                      ? SOURCE_MISSING
	                                  : !S_ISREG(file.st_mode)   ? SOURCE_UNREADABLE
	                                  : is_allowed(report, real) ? SOURCE_FOUND
	                                                             : SOURCE_OUTSIDE;
	if (status >= source->status) {
		free(real);
		return false;
	}
	free(source->path);
	source->path = real;
	source->file = file;
	source->status = status;
	source->problem = status == SOURCE_UNREADABLE ? "not a regular file" : NULL;
	return status == SOURCE_FOUND;
}

static bool try_roots(const struct report *report, struct source *source, const char *ending)
{
	char path[PATH_MAX];

	for (size_t i = 0; i < report->root_count; i++) {
		const struct root *root = &report->roots[i];

		if (strlen(root->real) + strnlen(ending, sizeof path) + 1 >= sizeof path)
			continue;
		stpcpy(stpcpy(stpcpy(path, root->real), "/"), ending);
		if (try_path(report, source, path, !root->included))
			return true;
	}
	return false;
}

/* Tries the path as given, and then ever shorter endings of it under each root. */
static void locate(const struct report *report, struct source *source)
{
	const char *spelling = cg_name_text(report->sheet.cli->names, source->name).bytes;
	const char *name = source->tidy;
	size_t left = common_ending(name, name);

	source->likeness = SIZE_MAX;
	if (source->operand && try_path(report, source, source->operand, false))
		return;
	if (*spelling == '/' ? try_path(report, source, spelling, false)
	                     : try_roots(report, source, spelling))
		return;
	for (name += *name == '/'; left > 0; left--) {
		source->likeness = left;
		if (left <= MOST_COMPONENTS && strncmp(name, "../", 3) != 0 &&
		    try_roots(report, source, name))
			return;
		name += strcspn(name, "/") + (left > 1);
	}
}

/* Rivals */

struct claim {
	size_t likeness, count;
};

static struct claim *claim_on(struct cg_table *claims, const struct source *source)
{
	const uint64_t key[] = {source->file.st_dev, source->file.st_ino};

	return cg_table_value(claims, cli_need_number(cg_table_add(claims, key)));
}

/* Where a/util.c and b/util.c both lead to one file, it is that of the name more like its path. */
static void settle_claims(struct report *report)
{
	struct cg_table *claims = cli_need(cg_table_new(2 * sizeof(uint64_t), sizeof(struct claim)));
	struct source *const end = report->sources + report->source_count;

	for (struct source *source = report->sources; source < end; source++) {
		struct claim *claim = source->status == SOURCE_FOUND ? claim_on(claims, source) : NULL;

		if (claim && source->likeness > claim->likeness)
			*claim = (struct claim){source->likeness, 0};
		if (claim && source->likeness == claim->likeness)
			claim->count++;
	}
	for (struct source *source = report->sources; source < end; source++) {
		const struct claim *claim =
			source->status == SOURCE_FOUND ? claim_on(claims, source) : NULL;

		if (claim && source->likeness < claim->likeness)
			source->status = SOURCE_MISSING;
		else if (claim)
			source->shared = claim->count > 1;
	}
	cg_table_free(claims);
}

static cg_name base_of(const struct report *report, const struct source *source)
{
	return cli_need_number(
		cg_name_add(report->sheet.cli->names, base_name(cg_text_of(source->tidy))));
}

void locate_sources(struct report *report)
{
	struct cg_table *bases = cli_need(cg_table_new(sizeof(cg_name), sizeof(bool)));

	for (size_t i = 0; i < report->chosen_count; i++) {
		struct source *source = chosen_source(report, i);

		if (source->tidy)
			locate(report, source);
		if (source->status == SOURCE_FOUND)
			cli_need_number(cg_table_add(bases, &(cg_name){base_of(report, source)}));
	}
	if (cg_table_count(bases) > 0) {
		for (struct source *other = report->sources; other < report->sources + report->source_count;
		     other++)
			if (!other->chosen && other->tidy &&
			    cg_table_find(bases, &(cg_name){base_of(report, other)}) != CG_NONE)
				locate(report, other);
		settle_claims(report);
	}
	cg_table_free(bases);
}

/* Advice */

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct cli_list wanted_includes(const struct report *report)
{
	struct cli_list all = {0}, wanted = {0};
	const char *covering = NULL;

	/* With its final slash, a directory sorts straight before all that lie under it. */
	for (size_t i = 0; i < report->chosen_count; i++) {
		const char *path = chosen_source(report, i)->path;

		if (chosen_source(report, i)->status == SOURCE_OUTSIDE)
			cli_append(&all, cli_format("%.*s", (int)(strrchr(path, '/') + 1 - path), path));
	}
	if (all.count > 1)
		qsort(all.items, all.count, sizeof *all.items, compare_strings);
	for (size_t i = 0; i < all.count; i++) {
		const int size = (int)strlen(all.items[i]);

		if (covering && cg_text_starts(cg_text_of(all.items[i]), covering))
			continue;
		covering = all.items[i];
		cli_append(&wanted, cli_format("%.*s", size > 1 ? size - 1 : size, covering));
	}
	return wanted;
}
