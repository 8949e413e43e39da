/* --each: compares the entries of two directories by name. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "diff.h"

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static char *path_in(const char *directory, const char *name)
{
	return cli_format("%s%s%s", directory, directory[strlen(directory) - 1] == '/' ? "" : "/",
	                  name);
}

static struct cli_list list_directory(const char *directory)
{
	struct cli_list names = {0};
	struct dirent **entries;
	const int count = scandir(directory, &entries, is_visible, compare_entries);

	if (count < 0)
		cli_fail_errno(directory);
	for (int i = 0; i < count; i++) {
		const char *path = path_in(directory, entries[i]->d_name);
		struct stat status;

		if (stat(path, &status) != 0)
			cli_fail_errno(path);
		if (S_ISREG(status.st_mode) && status.st_size == 0)
			cli_note("%s is empty, and is skipped", path);
		else if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))
			cli_append(&names, entries[i]->d_name);
	}
	free(entries);
	return names;
}

static struct suite list_benchmarks(const char *before, const char *after)
{
	const struct cli_list old = list_directory(before), new = list_directory(after);
	struct suite suite = {cli_allocate(old.count + new.count, sizeof(struct benchmark))};

	if (old.count == 0)
		cli_fail_at(CG_ERROR_IO, before, 0, "the directory holds no profiles");
	for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
		const int order = i == old.count   ? 1
		                  : j == new.count ? -1
		                                   : strcmp(old.items[i], new.items[j]);
		struct benchmark *benchmark = &suite.benchmarks[suite.count++];

		if (order <= 0)
			*benchmark = (struct benchmark){old.items[i++], CG_BEFORE};
		if (order >= 0)
			*benchmark = (struct benchmark){new.items[j++], benchmark->sides | CG_AFTER};
	}
	return suite;
}

/* Each has its own names, so that the work follows its size and not the suite's. */
static struct comparison *compare_afresh(struct request request, const char *before,
                                         const char *after)
{
	struct cli cli = *request.cli;
	struct cg_error error;

	if (!cli_renew(&cli, pool_new(), &error))
		cli_fail(&error);
	request.cli = &cli;
	return compare(&request, before, after);
}

static int failures_first(const void *a, const void *b)
{
	const struct benchmark *x = a, *y = b;
	const int order =
		(y->comparison && y->comparison->failed) - (x->comparison && x->comparison->failed);

	return order ? order : strcmp(x->name, y->name);
}

struct suite compare_suite(const struct request *request, const char *before, const char *after)
{
	struct suite suite = list_benchmarks(before, after);

	for (size_t i = 0; i < suite.count; i++) {
		struct benchmark *benchmark = &suite.benchmarks[i];

		if (benchmark->sides == CG_BEFORE && request->limit_count > 0)
			cli_fail_at(CG_ERROR_IO, path_in(after, benchmark->name), 0,
			            "the benchmark is missing from AFTER, so no limit can be checked");
		if (benchmark->sides != (CG_BEFORE | CG_AFTER))
			continue;
		benchmark->comparison = compare_afresh(*request, path_in(before, benchmark->name),
		                                       path_in(after, benchmark->name));
		suite.compared++;
		suite.failed += benchmark->comparison->failed;
	}
	qsort(suite.benchmarks, suite.count, sizeof *suite.benchmarks, failures_first);
	return suite;
}
