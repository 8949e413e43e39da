/* Runs the command as often as asked, and writes the cheapest run. */
#include "record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/spawn.h"
#include "print/output.h"
#include "record/dumps.h"
#include "record/leftovers.h"
#include "record/scratch.h"
#include "record/supervise.h"

/* A run may differ from the next by one part in this many: half of the usual limit. */
enum { STEADY = 100 };

struct runs {
	struct dumps cheapest;
	const char *cheapest_directory;
	cg_cost least[CG_MAX_EVENTS], most[CG_MAX_EVENTS];
};

static int open_file(const char *path)
{
	const int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (fd < 0)
		cli_fail_errno(path);
	return fd;
}

static struct streams open_streams(const struct recording *recording, const char *scratch,
                                   const char *output)
{
	const bool profile_is_output = strcmp(output, "-") == 0;
	struct streams streams = {STDIN_FILENO, -1, profile_is_output ? STDERR_FILENO : STDOUT_FILENO,
	                          open_file(cli_format("%s/errors", scratch))};

	if (recording->quiet) {
		streams.input = open_file("/dev/null");
		streams.output = -1;
	}
	if (recording->repeat > 1 && lseek(streams.input, 0, SEEK_CUR) < 0 && !isatty(streams.input))
		streams.saved_input = open_file(cli_format("%s/input", scratch));
	return streams;
}

static bool check_counted(const struct dumps *dumps, const char *collect, struct cg_error *error)
{
	if (collect && dumps_miss_threads(dumps))
		return cli_error(error, CG_ERROR_UNSUPPORTED, NULL, 0,
		                 "'%s' starts or awaits other threads, whose work would not be counted; "
		                 "in place of collect use root, or collect the function that they run",
		                 collect);
	if (dumps->total[0] > 0)
		return true;
	if (!collect)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0, "nothing was counted");
	return cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "nothing was counted, since no function '%s' was called; it may be inlined, "
	                 "and in C++ its name has parameters, as in '%s(*)'",
	                 collect, collect);
}

static bool check_program(const struct recording *recording, struct cg_text name,
                          struct cg_error *error)
{
	char *given = cli_format("%.*s", (int)name.size, name.bytes);
	char *path = *given == '/' ? realpath(given, NULL) : NULL;
	const bool accepted = !path || recording->accepts(recording->context, path, error);

	free(given);
	free(path);
	return accepted;
}

static bool check_texts(const struct dumps *dumps, const struct recording *recording,
                        struct cg_error *error)
{
	bool accepted = recording->accepts_text(recording->context, recording->shell_line, error);

	for (size_t i = 0; accepted && i < recording->env.count; i++) {
		const char *given = recording->env.items[i];
		const char *value = strchr(given, '=') ? given : getenv(given);

		accepted = !value || recording->accepts_text(recording->context, value, error);
	}
	for (size_t i = 0; accepted && i < dumps->process_count; i++)
		accepted = recording->accepts_text(recording->context, dumps->processes[i].command, error);
	return accepted;
}

/* A script is no object, so the commands count as well. */
static bool check_programs(const struct dumps *dumps, const struct recording *recording,
                           struct cg_error *error)
{
	if (!recording->accepts)
		return true;

	bool *seen = cli_allocate(cg_name_count(dumps->names), sizeof *seen), accepted = true;
	for (size_t i = 0; accepted && i < dumps->process_count; i++)
		accepted = check_program(recording, cg_text_of(dumps->processes[i].program), error);
	for (cg_function i = 0; accepted && i < cg_function_count(dumps->names); i++) {
		const cg_name object = cg_function_identity(dumps->names, i).object;

		accepted =
			seen[object] || check_program(recording, cg_name_text(dumps->names, object), error);
		seen[object] = true;
	}
	free(seen);
	return accepted && check_texts(dumps, recording, error);
}

static void keep_cheapest(struct runs *runs, const struct dumps *dumps, const char *directory)
{
	const bool first = !runs->cheapest_directory;

	for (size_t i = 0; i < dumps->event_count; i++) {
		if (first || dumps->total[i] < runs->least[i])
			runs->least[i] = dumps->total[i];
		if (dumps->total[i] > runs->most[i])
			runs->most[i] = dumps->total[i];
	}
	if (!first && dumps->total[0] >= runs->cheapest.total[0]) {
		remove_tree(directory);
		cg_names_free(dumps->names);
		return;
	}
	if (!first) {
		remove_tree(runs->cheapest_directory);
		cg_names_free(runs->cheapest.names);
	}
	runs->cheapest = *dumps;
	runs->cheapest_directory = directory;
}

static bool run_once(struct runs *runs, const struct recording *recording, const char *directory,
                     struct streams streams, struct cg_error *error)
{
	struct dumps dumps;
	struct cg_error flaw;

	if (ftruncate(streams.errors, 0) != 0)
		cli_fail_errno(directory);

	const bool ended_well = supervise(recording, directory, streams, error);
	const bool whole = dumps_survey(&dumps, directory, recording->collect != NULL, &flaw);
	/* What Valgrind cannot do explains a wrong status. Other flaws only follow from one. */
	if (!whole && (ended_well || flaw.kind == CG_ERROR_UNSUPPORTED))
		*error = flaw;
	if (!ended_well || !whole || !check_programs(&dumps, recording, error) ||
	    !check_counted(&dumps, recording->collect, error))
		return false;
	keep_cheapest(runs, &dumps, directory);
	return true;
}

/*
 * A run that fills a cache costs more than the next. Python's cache saves only compiling, so the
 * cheaper run stands. Any other may hold the very work that was to be measured.
 */
static bool check_steady(struct runs *runs, const struct recording *recording, const char *scratch,
                         struct streams streams, int64_t start, struct cg_error *error)
{
	struct leftovers found = {start, recording->unwatched};
	char least[CG_NUMBER_SIZE], most[CG_NUMBER_SIZE];

	find_leftovers(&found, recording->watched);
	/* A command that cannot run twice passes nothing by accident. */
	if (!found.file || !run_once(runs, recording, cli_format("%s/1", scratch), streams, error) ||
	    found.has_bytecode || runs->most[0] - runs->least[0] <= runs->least[0] / STEADY)
		return true;
	cg_format_cost(least, runs->least[0]);
	cg_format_cost(most, runs->most[0]);
	return cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "a run left new files, such as %s, and the next run differed (%s and %s "
	                 "instructions); have the command remove them first, or set repeat = 2 to "
	                 "count the cheaper run",
	                 found.file + strlen(recording->watched) + 1, most, least);
}

static bool run_all(struct runs *runs, const struct recording *recording, const char *scratch,
                    struct streams streams, struct cg_error *error)
{
	const off_t input_start = lseek(streams.input, 0, SEEK_CUR);
	const int64_t start = nanoseconds_now();

	for (uint64_t i = 0; i < recording->repeat; i++) {
		lseek(streams.input, input_start, SEEK_SET);
		if (!run_once(runs, recording, cli_format("%s/%" PRIu64, scratch, i), streams, error))
			return false;
	}
	return !recording->watched || recording->repeat > 1 ||
	       check_steady(runs, recording, scratch, streams, start, error);
}

static const char *describe_spread(const struct runs *runs, uint64_t count)
{
	const struct dumps *dumps = &runs->cheapest;
	const char *text = cli_format(SPREAD_HEADER "runs=%" PRIu64, count);

	for (size_t i = 0; i < dumps->event_count; i++) {
		char least[CG_NUMBER_SIZE], most[CG_NUMBER_SIZE];

		cg_format_cost(least, runs->least[i]);
		cg_format_cost(most, runs->most[i]);
		text = cli_format("%s %s=%s..%s", text, cg_name_text(dumps->names, dumps->events[i]).bytes,
		                  least, most);
	}
	return text;
}

static void write_profile(const struct runs *runs, const struct recording *recording,
                          const char *path, bool force)
{
	struct output *output = output_open(runs->cheapest.names, path, force, false);
	struct cli_list descriptions = {0};

	if (recording->shell_line)
		cli_append(&descriptions, cli_format(RECORDING_HEADER "%s", recording_digest(recording)));
	if (recording->repeat > 1)
		cli_append(&descriptions, describe_spread(runs, recording->repeat));
	dumps_join(&runs->cheapest, recording, descriptions, output->writer);
	output_commit(output);
}

const char *explain_failure(const struct failure *failure)
{
	const char *log = in_one_line(pool_new(), failure->log);

	return cli_format("%s%s%s", failure->error.message, *log ? "; it last wrote: " : "", log);
}

void check_output(const char *path, bool force)
{
	struct stat status;
	const bool exists = stat(path, &status) == 0;

	if (strcmp(path, "-") == 0)
		return;
	if (exists && S_ISREG(status.st_mode) && !force)
		cli_fail_at(CG_ERROR_IO, path, 0, "the file exists; --force replaces it");
	if (exists && S_ISDIR(status.st_mode))
		cli_fail_at(CG_ERROR_IO, path, 0, "%s", strerror(EISDIR));
	if (!exists && access(dirname(cli_format("%s", path)), W_OK) != 0)
		cli_fail_errno(path);
}

bool record(const struct recording *recording, const char *scratch, const char *output, bool force,
            struct failure *failure)
{
	struct runs runs = {0};

	if (mkdir(scratch, S_IRWXU) != 0)
		cli_fail_errno(scratch);

	const struct streams streams = open_streams(recording, scratch, output);
	if (!run_all(&runs, recording, scratch, streams, &failure->error)) {
		strlcpy(failure->log, last_lines(pool_new(), streams.errors), sizeof failure->log);
		return false;
	}
	lseek(streams.errors, 0, SEEK_SET);
	while (!recording->quiet && relay(streams.errors, STDERR_FILENO, "standard error"))
		continue;
	write_profile(&runs, recording, output, force);
	remove_tree(scratch);
	return true;
}
