#include "each.h"

#include <sys/stat.h>

#include "cli/files.h"

/* A file, a directory, or the files of each thread under the name of Valgrind's empty one. */
struct entry {
	const char *name;
	struct cli_list paths;
	bool is_empty;
};

struct entries {
	struct entry *items;
	size_t count;
};

/* Names are sorted, so a thread's file follows the empty one, with few others between. */
static struct entry *stem_of(struct entry **stems, size_t count, const char *name)
{
	for (size_t i = count; strchr(name, '-') && i-- > 0;)
		if (is_thread_file(name, stems[i]->name))
			return stems[i];
	return NULL;
}

static struct entries list_entries(struct pool *pool, const char *directory)
{
	struct cli_list names;
	struct cg_error error;

	if (!list_directory(pool, directory, &names, &error))
		cli_fail(&error);

	struct entries entries = {pool_allocate(pool, names.count, sizeof(struct entry))};
	struct entry **stems = pool_allocate(pool, names.count, sizeof(struct entry *));
	size_t stem_count = 0;
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i], *path = path_in(pool, directory, name);
		struct stat status;
		const bool known = stat(path, &status) == 0; /* if not, reading it will say why */

		if (name[0] == '.' || (known && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
			continue;

		struct entry *stem = stem_of(stems, stem_count, name);
		struct entry *entry = stem ? stem : &entries.items[entries.count++];
		entry->name = stem ? stem->name : name;
		entry->is_empty = !stem && known && S_ISREG(status.st_mode) && status.st_size == 0;
		if (entry->is_empty)
			stems[stem_count++] = entry;
		pool_append(pool, &entry->paths, path);
	}
	return entries;
}

static void skip_empty(struct entries *entries)
{
	size_t kept = 0;

	for (size_t i = 0; i < entries->count; i++) {
		if (entries->items[i].is_empty)
			cli_note("%s is empty, and is skipped", entries->items[i].paths.items[0]);
		else
			entries->items[kept++] = entries->items[i];
	}
	entries->count = kept;
}

/* Each has its own names, so that the work follows its size and not the suite's. */
static const struct comparison *compare_entries(struct pool *pool,
                                                struct comparison_request request,
                                                const struct entry *const *entry,
                                                struct cg_error *error)
{
	struct cli *cli = pool_allocate(pool, 1, sizeof *cli);

	*cli = *request.cli;
	request.cli = cli;
	if (!cli_renew(cli, pool, error))
		return NULL;

	struct sides *sides =
		comparison_load(pool, &request, entry[BEFORE]->paths, entry[AFTER]->paths, error);
	return sides ? comparison_of(pool, &request, sides, error) : NULL;
}

static void add_benchmark(const struct comparison_request *request, const char *const *directories,
                          const struct entry *const *entry, struct suite_report *report)
{
	struct benchmark benchmark = {(entry[BEFORE] ?: entry[AFTER])->name};
	struct pool *pool = pool_new();
	struct cg_error error;

	if (entry[BEFORE] && entry[AFTER])
		benchmark.comparison = compare_entries(pool, *request, entry, &error);
	else if (entry[BEFORE] && request->limits.count > 0)
		cli_error(&error, CG_ERROR_IO, path_in(pool, directories[AFTER], benchmark.name), 0,
		          "the benchmark is missing from AFTER, so no limit can be checked");
	else if (entry[AFTER] && entry[AFTER]->is_empty)
		cli_error(&error, CG_ERROR_TRUNCATED, entry[AFTER]->paths.items[0], 0,
		          "the input is empty");
	else
		benchmark.only_side = entry[BEFORE] ? CG_BEFORE : CG_AFTER;
	if (!benchmark.comparison && !benchmark.only_side)
		benchmark.error = &error;
	suite_report_add(report, &benchmark);
	pool_free(pool);
}

void compare_each(const struct comparison_request *request, const char *const *directories,
                  struct suite_report *report)
{
	struct pool *pool = pool_new();
	struct entries old = list_entries(pool, directories[BEFORE]);
	struct entries new = list_entries(pool, directories[AFTER]);

	if (request->limits.count == 0) {
		skip_empty(&old);
		skip_empty(&new);
	}
	if (old.count == 0)
		cli_fail_at(CG_ERROR_IO, directories[BEFORE], 0, "the directory holds no profiles");
	for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
		const int order = i == old.count   ? 1
		                  : j == new.count ? -1
		                                   : strcmp(old.items[i].name, new.items[j].name);
		const struct entry *entry[SIDES] = {order <= 0 ? &old.items[i++] : NULL,
		                                    order >= 0 ? &new.items[j++] : NULL};

		add_benchmark(request, directories, entry, report);
	}
	pool_free(pool);
}
