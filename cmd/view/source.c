/* Finds the file that a profile means by a name. */
#include "view/source.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/paths.h"
#include "view/source_text.h"

/* The longest ending of a name that is looked for under the roots. */
enum { MOST_COMPONENTS = 32 };

/* The names that lead to one file. */
struct claim {
	size_t likeness, count;      /* of the best ones */
	const struct source *reader; /* the first that read it */
};

struct sources {
	struct pool *pool;
	struct cg_names *names;
	const char **includes, *current; /* real paths; the latter may be NULL */
	size_t include_count;
	bool dated;
	struct timespec recorded;
	struct cg_table *by_name;  /* tidy name to source */
	struct cg_table *by_base;  /* last component to the latest of its namesakes */
	struct cg_table *by_inode; /* to a claim */
};

static const char *real_path(const struct sources *sources, const char *path)
{
	char *real = realpath(path, NULL);

	return real ? pool_own(sources->pool, real, free) : NULL;
}

struct sources *sources_new(struct pool *pool, struct cg_names *names)
{
	struct sources *sources = pool_allocate(pool, 1, sizeof *sources);

	*sources = (struct sources){
		pool,
		names,
		.by_name = pool_table(pool, sizeof(cg_name), sizeof(struct source *)),
		.by_base = pool_table(pool, sizeof(cg_name), sizeof(struct source *)),
		.by_inode = pool_table(pool, 2 * sizeof(uint64_t), sizeof(struct claim)),
	};
	sources->current = real_path(sources, ".");
	return sources;
}

bool sources_include(struct sources *sources, const char *directory, struct cg_error *error)
{
	/* callgrind_annotate spells it -I=DIR. */
	const char *given = directory + (*directory == '='), *real = real_path(sources, given);
	struct stat status;

	if (!real || stat(real, &status) != 0 || !S_ISDIR(status.st_mode))
		return cli_error(error, CG_ERROR_IO, NULL, 0, "cannot look for sources in %s: %s", given,
		                 strerror(real ? ENOTDIR : errno));
	sources->includes = pool_grow(sources->pool, sources->includes, sources->include_count,
	                              sizeof *sources->includes);
	sources->includes[sources->include_count++] = real;
	return true;
}

static bool is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

void sources_date(struct sources *sources, const char *profile)
{
	struct stat file;

	if ((strcmp(profile, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(profile, &file)) == 0 &&
	    S_ISREG(file.st_mode) && file.st_size > 0 &&
	    (!sources->dated || is_before(file.st_mtim, sources->recorded))) {
		sources->recorded = file.st_mtim;
		sources->dated = true;
	}
}

bool is_newer_than_profile(const struct sources *sources, const struct stat *file)
{
	return sources->dated && is_before(sources->recorded, file->st_mtim);
}

/* Names */

static void *value_for(struct cg_table *table, const void *key)
{
	return cg_table_value(table, cli_need_number(cg_table_add(table, key)));
}

static struct source **namesakes_of(const struct sources *sources, const struct source *source)
{
	const struct cg_text base = cg_base_name(cg_text_of(source->tidy));

	return value_for(sources->by_base,
	                 &(cg_name){cli_need_number(cg_name_add(sources->names, base))});
}

static cg_name tidy_name(const struct sources *sources, const char *path)
{
	return cli_need_number(cg_name_add(sources->names, cg_text_of(path_tidy(sources->pool, path))));
}

struct source *source_named(struct sources *sources, cg_name name)
{
	const struct cg_text spelling = cg_name_text(sources->names, name);
	const bool unnamed = spelling.size == 0 || cg_text_is(spelling, "???");
	const bool is_path = !unnamed && strlen(spelling.bytes) == spelling.size;
	const cg_name key = is_path ? tidy_name(sources, spelling.bytes) : name;
	struct source **known = value_for(sources->by_name, &key);

	if (*known)
		return *known;

	struct source *source = *known = pool_allocate(sources->pool, 1, sizeof *source);
	*source = (struct source){source_count(sources) - 1, name,
	                          .status = unnamed ? SOURCE_UNNAMED : SOURCE_MISSING};
	if (is_path) {
		source->tidy = cg_name_text(sources->names, key).bytes;

		struct source **latest = namesakes_of(sources, source);
		source->namesake = *latest;
		*latest = source;
	}
	return source;
}

uint32_t source_count(const struct sources *sources)
{
	return cg_table_count(sources->by_name);
}

struct source *source_at(const struct sources *sources, uint32_t number)
{
	return *(struct source **)cg_table_value(sources->by_name, number);
}

/* Searching */

static bool is_allowed(const struct sources *sources, const char *real)
{
	for (size_t i = 0; i < sources->include_count; i++)
		if (path_inside(real, sources->includes[i]))
			return true;
	return sources->current && path_inside(real, sources->current);
}

/* Takes the file at this path for the source, unless it has a better one. True if it is found. */
static bool try_path(const struct sources *sources, struct source *source, const char *path,
                     bool is_guess)
{
	struct stat file;

	if (stat(path, &file) != 0)
		return false;
	/* With the real file in sight, a local one that merely has its name must be a copy. */
	if (is_guess && source->status == SOURCE_OUTSIDE && file.st_size != source->file.st_size)
		return false;

	const char *real = real_path(sources, path);
	const enum source_status status = !real                       ? SOURCE_MISSING
	                                  : !S_ISREG(file.st_mode)    ? SOURCE_UNREADABLE
	                                  : is_allowed(sources, real) ? SOURCE_FOUND
	                                                              : SOURCE_OUTSIDE;
	if (status >= source->status)
		return false;

	const char *relative = sources->current ? path_inside(real, sources->current) : NULL;
	source->path = real;
	source->short_path = relative ? relative : real;
	source->file = file;
	source->status = status;
	source->problem = status == SOURCE_UNREADABLE ? "not a regular file" : NULL;
	source->newer = is_newer_than_profile(sources, &file);
	return status == SOURCE_FOUND;
}

static bool try_roots(const struct sources *sources, struct source *source, const char *ending)
{
	char path[PATH_MAX];

	for (size_t i = 0; i <= sources->include_count; i++) {
		const bool is_current = i == sources->include_count;
		const char *root = is_current ? sources->current : sources->includes[i];

		if (!root || strlen(root) + strnlen(ending, sizeof path) + 1 >= sizeof path)
			continue;
		stpcpy(stpcpy(stpcpy(path, root), "/"), ending);
		if (try_path(sources, source, path, is_current))
			return true;
	}
	return false;
}

/* Tries the path as given, and then ever shorter endings of it under each root. */
static bool search(const struct sources *sources, struct source *source)
{
	const char *spelling = cg_name_text(sources->names, source->name).bytes;
	const struct cg_text name = cg_text_from(cg_text_of(source->tidy), *source->tidy == '/');
	const size_t components = cg_common_ending(name, name);

	source->likeness = SIZE_MAX;
	if (source->hint && try_path(sources, source, source->hint, false))
		return true;
	if (*spelling == '/' ? try_path(sources, source, spelling, false)
	                     : try_roots(sources, source, spelling))
		return true;
	for (size_t left = components < MOST_COMPONENTS ? components : MOST_COMPONENTS; left > 0;
	     left--) {
		const struct cg_text ending = cg_path_ending(name, left);

		source->likeness = left;
		if (!cg_text_starts(ending, "../") && try_roots(sources, source, ending.bytes))
			return true;
	}
	return false;
}

static struct claim *claim_of(const struct sources *sources, const struct source *source)
{
	const uint64_t key[] = {source->file.st_dev, source->file.st_ino};

	return value_for(sources->by_inode, key);
}

static void stake_claim(const struct sources *sources, struct source *source)
{
	source->sought = true;
	if (!search(sources, source))
		return;

	struct claim *claim = claim_of(sources, source);
	if (source->likeness > claim->likeness)
		*claim = (struct claim){source->likeness, 0, claim->reader};
	claim->count += source->likeness == claim->likeness;
}

/* Where a/util.c and b/util.c both lead to one file, it is that of the name more like its path. */
static void settle_claims(const struct sources *sources, struct source *first)
{
	for (struct source *source = first; source; source = source->namesake)
		if (!source->sought)
			stake_claim(sources, source);
	for (struct source *source = first; source; source = source->namesake) {
		const struct claim *claim =
			source->status == SOURCE_FOUND ? claim_of(sources, source) : NULL;

		if (claim && source->likeness < claim->likeness)
			source->status = SOURCE_MISSING;
		else if (claim)
			source->shared = claim->count > 1;
	}
}

bool source_find(struct sources *sources, struct source *source)
{
	if (source->tidy && !source->sought) {
		stake_claim(sources, source);
		if (source->status == SOURCE_FOUND)
			settle_claims(sources, *namesakes_of(sources, source));
	}
	return source->status == SOURCE_FOUND;
}

bool source_read(struct sources *sources, struct source *source)
{
	if (!source_find(sources, source))
		return false;

	/* However many names lead to a file, it is read once. */
	struct claim *claim = claim_of(sources, source);
	if (!claim->reader) {
		source->problem = read_source_text(sources->pool, source);
		claim->reader = source;
	}
	source->problem = claim->reader->problem;
	source->text = claim->reader->text;
	source->line_count = claim->reader->line_count;
	source->line_starts = claim->reader->line_starts;
	source->status = source->problem ? SOURCE_UNREADABLE : SOURCE_FOUND;
	return !source->problem;
}

const char *source_excuse(const struct source *source)
{
	switch (source->status) {
	case SOURCE_OUTSIDE:
		return "needs -I";
	case SOURCE_MISSING:
		return "missing";
	case SOURCE_UNNAMED:
		return "no debug information";
	default:
		return source->problem;
	}
}
