#include "cli/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct lister {
	struct pool *pool;
	const char *output;
	struct file_list *files;
	struct cli_list empty;
	struct cg_error *error;
};

void pool_append(struct pool *pool, struct cli_list *list, const char *item)
{
	list->items = pool_grow(pool, list->items, list->count, sizeof *list->items);
	list->items[list->count++] = item;
}

const char *path_in(struct pool *pool, const char *directory, const char *name)
{
	return pool_format(pool, "%s%s%s", directory,
	                   cg_text_ends(cg_text_of(directory), "/") ? "" : "/", name);
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_listed(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
	       !cg_text_starts(cg_text_of(entry->d_name), OUTPUT_TEMPORARY_PREFIX);
}

bool list_directory(struct pool *pool, const char *directory, struct cli_list *names,
                    struct cg_error *error)
{
	struct dirent **entries;
	const int count = scandir(directory, &entries, is_listed, compare_entries);

	*names = (struct cli_list){0};
	if (count < 0)
		return cli_error(error, CG_ERROR_IO, directory, 0, "%s", strerror(errno));
	for (int i = 0; i < count; i++)
		pool_append(pool, names, ((struct dirent *)pool_own(pool, entries[i], free))->d_name);
	free(entries);
	return true;
}

static bool take_number(struct cg_text *rest, const char *mark, size_t least_digits)
{
	struct cg_text digits = *rest;

	if (!cg_take_prefix(&digits, mark) || cg_count_leading(digits, cg_is_digit) < least_digits)
		return false;
	*rest = cg_text_from(digits, cg_count_leading(digits, cg_is_digit));
	return true;
}

/* STEM-02, or STEM.3-02 for a dump; perhaps compressed since. */
bool is_thread_file(const char *name, const char *stem)
{
	struct cg_text rest = cg_text_of(name);

	if (!cg_take_prefix(&rest, stem))
		return false;
	take_number(&rest, ".", 1);
	return take_number(&rest, "-", 2) &&
	       (rest.size == 0 || cg_text_is(rest, ".gz") || cg_text_is(rest, ".zst"));
}

/* Folders */

static bool is_profile(const char *path)
{
	struct cg_names *names = cli_need(cg_names_new());
	struct cg_reader *reader =
		cli_need(cg_reader_new(names, &(struct cg_reader_options){.jobs = 1}));
	struct cg_error error;
	const bool opens =
		cg_reader_add_path(reader, path) && cg_reader_next(reader, &error) == CG_PART_BEGIN;

	cg_reader_free(reader);
	cg_names_free(names);
	return opens;
}

/* Hidden names, such as .git, are passed over, and so are links, which could loop. */
static bool holds_profile(struct pool *pool, const char *top)
{
	struct cli_list folders = {0}, names;
	struct cg_error error;

	pool_append(pool, &folders, top);
	for (size_t next = 0; next < folders.count; next++) {
		list_directory(pool, folders.items[next], &names, &error);
		for (size_t i = 0; i < names.count; i++) {
			const char *path = path_in(pool, folders.items[next], names.items[i]);
			struct stat status;

			if (names.items[i][0] == '.' || lstat(path, &status) != 0)
				continue;
			if (S_ISDIR(status.st_mode))
				pool_append(pool, &folders, path);
			else if (S_ISREG(status.st_mode) && is_profile(path))
				return true;
		}
	}
	return false;
}

/* Files */

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A tool that read what it writes, as under cg-normalize runs >runs/all, might never end. */
static bool is_standard_output(const struct stat *status)
{
	struct stat output;

	return fstat(STDOUT_FILENO, &output) == 0 && is_same_file(status, &output);
}

static bool is_output(const struct lister *lister, const struct stat *status)
{
	struct stat output;

	return is_standard_output(status) ||
	       (lister->output && stat(lister->output, &output) == 0 && is_same_file(status, &output));
}

static void add_file(struct lister *lister, const char *path, bool is_empty)
{
	pool_append(lister->pool, is_empty ? &lister->empty : &lister->files->paths, path);
}

static bool add_directory(struct lister *lister, const char *directory)
{
	struct cli_list names;
	bool any = false, has_folder = false;

	if (!list_directory(lister->pool, directory, &names, lister->error))
		return false;
	for (size_t i = 0; i < names.count; i++) {
		const char *path = path_in(lister->pool, directory, names.items[i]);
		struct stat status;

		if (stat(path, &status) != 0) {
			if (names.items[i][0] == '.') /* an editor's lock is a link to nothing */
				continue;
			return cli_error(lister->error, CG_ERROR_IO, path, 0, "%s", strerror(errno));
		}
		if (S_ISDIR(status.st_mode) && names.items[i][0] != '.')
			has_folder = has_folder || holds_profile(lister->pool, path);
		if (S_ISREG(status.st_mode) && !is_output(lister, &status)) {
			add_file(lister, path, status.st_size == 0);
			any = true;
		}
	}
	if (has_folder)
		lister->files->flaws |= CG_BIT(CG_RUN_SKIPPED_FOLDER);
	return any || cli_error(lister->error, CG_ERROR_IO, directory, 0,
	                        "the directory holds no files%s", has_folder ? ", only folders" : "");
}

static bool add_operand(struct lister *lister, const char *path)
{
	struct stat status;
	const bool is_stdin = strcmp(path, "-") == 0;
	const bool known = (is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;

	if (known && is_standard_output(&status))
		return cli_error(lister->error, CG_ERROR_IO, path, 0, "this input is also the output");
	if (known && !is_stdin && S_ISDIR(status.st_mode))
		return add_directory(lister, path);
	add_file(lister, path, known && !is_stdin && S_ISREG(status.st_mode) && status.st_size == 0);
	return true;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In sorted paths, those that start with the stem lie together. */
static bool has_thread_file(const char **sorted, size_t count, const char *stem)
{
	size_t low = 0;

	for (size_t high = count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (strcmp(sorted[middle], stem) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < count && cg_text_starts(cg_text_of(sorted[low]), stem); low++)
		if (is_thread_file(sorted[low], stem))
			return true;
	return false;
}

/*
 * Valgrind makes a process's file at the start, and fills it at the end unless each thread gets its
 * own. The reader warns of the other empty files. One named after a pid stands for a lost process.
 */
static void add_empty_files(struct lister *lister)
{
	struct cli_list *paths = &lister->files->paths;
	const size_t count = paths->count;
	const char **sorted = pool_allocate(lister->pool, count, sizeof *sorted);

	for (size_t i = 0; i < count; i++)
		sorted[i] = paths->items[i];
	qsort(sorted, count, sizeof *sorted, compare_paths);
	for (size_t i = 0; i < lister->empty.count; i++) {
		const char *path = lister->empty.items[i];

		if (has_thread_file(sorted, count, path))
			continue;
		pool_append(lister->pool, paths, path);
		if (cg_count_trailing(cg_text_of(path), cg_is_digit) > 0)
			lister->files->flaws |= CG_BIT(CG_RUN_EMPTY_FILE);
	}
}

bool list_files(struct pool *pool, struct cli_list operands, const char *output,
                struct file_list *files, struct cg_error *error)
{
	struct lister lister = {pool, output, files, .error = error};

	*files = (struct file_list){0};
	for (size_t i = 0; i < operands.count; i++)
		if (!add_operand(&lister, operands.items[i]))
			return false;
	if (lister.empty.count > 0)
		add_empty_files(&lister);
	return true;
}
