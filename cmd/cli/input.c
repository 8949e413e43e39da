/* From operands to a reader or a profile. */
#include "cli/input.h"

#include <string.h>
#include <unistd.h>

#include "cli/foreign.h"

/* Stands between the reader and its caller's callbacks, to learn about the run. */
struct watcher {
	struct cg_profile_options options;
	struct cg_reader_options reading;
	struct cg_run *run;
	cg_name counted[CG_MAX_EVENTS]; /* the events that are not 0 in some part */
	size_t count;
};

static void release_reader(void *reader)
{
	cg_reader_free(reader);
}

static void release_profile(void *profile)
{
	cg_profile_free(profile);
}

static void release_run(void *run)
{
	cg_run_free(run);
}

static struct cg_reader *open_files(struct cli *cli, struct pool *pool, struct cli_list paths,
                                    const struct cg_reader_options *options, struct cg_error *error)
{
	struct cg_reader *reader = pool_own(pool, cg_reader_new(cli->names, options), release_reader);

	for (size_t i = 0; i < paths.count; i++) {
		const bool is_stdin = strcmp(paths.items[i], "-") == 0;

		if (is_stdin && cli->stdin_taken) {
			cli_error(error, CG_ERROR_USAGE, NULL, 0, "standard input can be read only once");
			return NULL;
		}
		cli->stdin_taken |= is_stdin;
		if (!(is_stdin ? cg_reader_add_fd(reader, STDIN_FILENO, "-")
		               : cg_reader_add_path(reader, paths.items[i])))
			cli_fail_memory();
	}
	return reader;
}

static void explain_failure(const struct cg_reader *reader, struct cg_error *error)
{
	const char *cause =
		error->kind == CG_ERROR_IO ? NULL : cli_explain_foreign(cg_reader_opening(reader));

	if (cause)
		cli_error(error, CG_ERROR_UNSUPPORTED, error->file, error->line, "%s", cause);
}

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
	cg_run_add(watcher->run, part);
	if (watcher->options.on_part)
		watcher->options.on_part(watcher->options.context, part);
}

static void watch_warning(void *context, const struct cg_error *warning)
{
	struct watcher *watcher = context;

	if (watcher->reading.partial && warning->kind == CG_ERROR_TRUNCATED && warning->line > 0)
		watcher->run->flaws |= CG_BIT(CG_RUN_DAMAGED);
	if (watcher->reading.warn)
		watcher->reading.warn(watcher->reading.context, warning);
}

static void watch_progress(void *context, const char *input, uint64_t bytes)
{
	struct watcher *watcher = context;

	if (watcher->reading.progress)
		watcher->reading.progress(watcher->reading.context, input, bytes);
}

static void note_idle_event(struct pool *pool, struct cli_input *input,
                            const struct watcher *watcher)
{
	const struct cg_profile *profile = input->profile;
	char others[512] = "";

	if (profile->event_count > 1 || watcher->count == 0 || cg_share_base(profile, 0) != 0)
		return;
	for (size_t i = 0; i < watcher->count; i++) {
		strlcat(others, " ", sizeof others);
		strlcat(others, cg_name_text(profile->names, watcher->counted[i]).bytes, sizeof others);
	}
	pool_append(pool, &input->notes,
	            pool_format(pool, "%s is 0 throughout; --event can choose among:%s",
	                        cg_name_text(profile->names, profile->events[0]).bytes, others));
}

static struct cg_profile *read_profile(struct cli *cli, struct cli_list paths,
                                       struct watcher *watcher, struct cg_error *error)
{
	struct cg_profile_options options = watcher->options;
	struct cg_reader_options reading = watcher->reading;
	struct pool *pool = pool_new();

	options.events = options.events ? options.events : cli->events;
	options.on_part = watch_part;
	reading.warn = watch_warning;
	reading.progress = watch_progress;
	options.context = reading.context = watcher;

	struct cg_reader *reader = open_files(cli, pool, paths, &reading, error);
	struct cg_profile *profile = reader ? cg_profile_read(reader, &options, error) : NULL;
	if (reader && !profile)
		explain_failure(reader, error);
	pool_free(pool);
	return profile;
}

bool cli_read(struct cli *cli, struct pool *pool, struct cli_list operands,
              struct cg_profile_options options, struct cli_input *input, struct cg_error *error)
{
	struct watcher watcher = {options, cli->reading};
	struct file_list files;

	if (!list_files(pool, operands, cli->output, &files, error))
		return false;
	watcher.run = pool_own(pool, cg_run_new(cli->names), release_run);
	watcher.run->flaws = files.flaws;

	struct cg_profile *profile = read_profile(cli, files.paths, &watcher, error);
	if (!profile)
		return false;
	*input = (struct cli_input){pool_own(pool, profile, release_profile), watcher.run};
	note_idle_event(pool, input, &watcher);
	return cg_run_finish(input->run, profile, &cli->reading, error);
}

/* What follows prints and exits. */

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

void cli_show_reading(struct cli *cli)
{
	cli->reading.warn = warn;
	cli->reading.progress = show_progress;
}

/* The reader itself warns of an empty file, and of damage that --partial lets pass. */
static void warn_of_flaws(const struct cli *cli, struct cli_list operands, uint32_t flaws)
{
	const uint32_t told =
		CG_BIT(CG_RUN_EMPTY_FILE) | (cli->reading.partial ? CG_BIT(CG_RUN_DAMAGED) : 0);
	struct cg_error warning;

	for (enum cg_flaw flaw = 0; flaw < CG_FLAWS; flaw++) {
		if (flaws & ~told & CG_BIT(flaw)) {
			cli_error(&warning, CG_ERROR_UNSUPPORTED,
			          operands.count == 1 ? operands.items[0] : NULL, 0, "%s",
			          cg_flaw_message(flaw));
			cli_warn(&warning);
		}
	}
}

struct cli_input cli_load_input(struct cli *cli, struct pool *pool, struct cli_list operands,
                                struct cg_profile_options options)
{
	struct cli_input input;
	struct cg_error error;

	cli_show_reading(cli);
	if (!cli_read(cli, pool, operands, options, &input, &error))
		cli_fail(&error);
	cli_progress(NULL, 0);
	warn_of_flaws(cli, operands, input.run->flaws);
	for (size_t i = 0; i < input.notes.count; i++)
		cli_note("%s", input.notes.items[i]);
	return input;
}

struct cg_profile *cli_load(struct cli *cli, struct cli_list operands,
                            struct cg_profile_options options)
{
	return cli_load_input(cli, pool_new(), operands, options).profile;
}

static struct file_list files_of(struct cli_list operands, const char *output)
{
	struct file_list files;
	struct cg_error error;

	if (!list_files(pool_new(), operands, output, &files, &error))
		cli_fail(&error);
	return files;
}

struct cli_list cli_files(struct cli_list operands)
{
	return files_of(operands, NULL).paths;
}

struct cg_reader *cli_open(struct cli *cli, struct cli_list operands)
{
	const struct file_list files = files_of(operands, cli->output);
	struct cg_error error;

	warn_of_flaws(cli, operands, files.flaws);
	cli_show_reading(cli);

	struct cg_reader *reader = open_files(cli, pool_new(), files.paths, &cli->reading, &error);
	if (!reader)
		cli_fail(&error);
	return reader;
}

enum cg_item cli_next(struct cg_reader *reader)
{
	struct cg_error error;
	const enum cg_item item = cg_reader_next(reader, &error);

	if (item == CG_FAILED) {
		explain_failure(reader, &error);
		cli_fail(&error);
	}
	if (item == CG_END)
		cli_progress(NULL, 0);
	return item;
}
