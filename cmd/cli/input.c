/* From operands to a reader or a profile. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/foreign.h"
#include "cli/input.h"
#include "print/output.h"

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

/* A tool that read what it writes, as under cg-normalize runs >runs/all, might never end. */
static bool is_output(const struct stat *status)
{
	struct stat output;

	return S_ISREG(status->st_mode) && fstat(STDOUT_FILENO, &output) == 0 &&
	       output.st_dev == status->st_dev && output.st_ino == status->st_ino;
}

static bool is_input(const char *name, const char *path)
{
	struct stat status;

	return !cg_text_starts(cg_text_of(name), OUTPUT_TEMPORARY_PREFIX) && stat(path, &status) == 0 &&
	       S_ISREG(status.st_mode) && !is_output(&status);
}

static void add_directory(struct cli_list *files, const char *directory)
{
	const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
	const size_t before = files->count;
	struct dirent **entries;
	const int count = scandir(directory, &entries, NULL, compare_entries);

	if (count < 0)
		cli_fail_errno(directory);
	for (int i = 0; i < count; i++) {
		char *path = cli_format("%s%s%s", directory, slash, entries[i]->d_name);

		if (is_input(entries[i]->d_name, path))
			cli_append(files, path);
		else
			free(path);
		free(entries[i]);
	}
	free(entries);
	if (files->count == before)
		cli_fail_at(CG_ERROR_IO, directory, 0, "the directory holds no files");
}

struct cli_list cli_files(struct cli_list operands)
{
	struct cli_list files = {0};

	for (size_t i = 0; i < operands.count; i++) {
		const char *path = operands.items[i];
		struct stat status;
		const bool is_stdin = strcmp(path, "-") == 0;
		const bool known = (is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;

		if (known && is_output(&status))
			cli_fail_at(CG_ERROR_IO, path, 0, "this input is also the output");
		if (known && !is_stdin && S_ISDIR(status.st_mode))
			add_directory(&files, path);
		else
			cli_append(&files, path);
	}
	return files;
}

static void warn(void *context, const struct cg_error *warning)
{
	(void)context;
	cli_warn(warning);
}

static void show_progress(void *context, const char *input, uint64_t bytes)
{
	(void)context;
	cli_progress(input, bytes);
}

struct cg_reader *cli_open(struct cli *cli, struct cli_list operands)
{
	const struct cli_list files = cli_files(operands);

	cli->reading.warn = warn;
	cli->reading.progress = show_progress;

	struct cg_reader *reader = cli_need(cg_reader_new(cli->names, &cli->reading));
	for (size_t i = 0; i < files.count; i++) {
		const bool is_stdin = strcmp(files.items[i], "-") == 0;

		if (is_stdin && cli->stdin_taken)
			cli_fail_usage("standard input can be read only once");
		cli->stdin_taken |= is_stdin;
		if (!(is_stdin ? cg_reader_add_fd(reader, STDIN_FILENO, "-")
		               : cg_reader_add_path(reader, files.items[i])))
			cli_fail_memory();
	}
	free(files.items);
	return reader;
}

static noreturn void fail_reading(const struct cg_reader *reader, const struct cg_error *error)
{
	const char *cause =
		error->kind == CG_ERROR_IO ? NULL : cli_explain_foreign(cg_reader_opening(reader));

	if (cause)
		cli_fail_at(CG_ERROR_UNSUPPORTED, error->file, error->line, "%s", cause);
	cli_fail(error);
}

enum cg_item cli_next(struct cg_reader *reader)
{
	struct cg_error error;
	const enum cg_item item = cg_reader_next(reader, &error);

	if (item == CG_FAILED)
		fail_reading(reader, &error);
	if (item == CG_END)
		cli_progress(NULL, 0);
	return item;
}

/* Passes each part on, and lists the events that were counted in any. */
struct watcher {
	struct cg_profile_options options;
	cg_name counted[CG_MAX_EVENTS];
	size_t count;
};

static void watch_part(void *context, const struct cg_part *part)
{
	struct watcher *watcher = context;

	for (size_t event = 0; event < part->event_count; event++) {
		size_t at = 0;

		while (at < watcher->count && watcher->counted[at] != part->events[event])
			at++;
		if (part->total[event] != 0 && at == watcher->count && at < CG_MAX_EVENTS)
			watcher->counted[watcher->count++] = part->events[event];
	}
	if (watcher->options.on_part)
		watcher->options.on_part(watcher->options.context, part);
}

static void note_idle_event(const struct cg_profile *profile, const struct watcher *watcher)
{
	char others[512] = "";

	for (size_t function = 0; function < profile->function_count; function++)
		if (profile->self[function] != 0)
			return;
	for (size_t i = 0; i < watcher->count; i++) {
		strlcat(others, " ", sizeof others);
		strlcat(others, cg_name_text(profile->names, watcher->counted[i]).bytes, sizeof others);
	}
	if (watcher->count > 0)
		cli_note("%s is 0 throughout; --event can choose among:%s",
		         cg_name_text(profile->names, profile->events[0]).bytes, others);
}

struct cg_profile *cli_load(struct cli *cli, struct cli_list operands,
                            struct cg_profile_options options)
{
	struct cg_reader *reader = cli_open(cli, operands);
	struct watcher watcher = {.options = options};
	struct cg_error error;

	options.events = options.events ? options.events : cli->events;
	options.on_part = watch_part;
	options.context = &watcher;

	struct cg_profile *profile = cg_profile_read(reader, &options, &error);
	if (!profile)
		fail_reading(reader, &error);
	cli_progress(NULL, 0);
	cg_reader_free(reader);
	if (profile->event_count == 1)
		note_idle_event(profile, &watcher);
	return profile;
}
