#include "record/dumps.h"

#include <dirent.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define AT_EXIT "Program termination"
#define BEFORE_CALL "--dump-before="
#define AFTER_CALL "--dump-after="
#define UNSEEN_CALL \
	"by a system call that Callgrind cannot see coming. If the program is stripped and static, " \
	"keep its symbols; otherwise name the function that makes the call, as with the Valgrind " \
	"option " BEFORE_CALL "syscall"

static bool refuse(const struct process *process, const char *what, struct cg_error *error)
{
	return cli_error(error, CG_ERROR_TRUNCATED, NULL, 0, "process %" PRIu64 " (%.100s) %s",
	                 process->pid, process->program, what);
}

/* Reading */

/* The log puts a backslash before each blank inside a word. */
static void set_command(struct process *process, struct cg_text logged)
{
	char *command = cli_allocate(logged.size + 1, 1), *end = command;

	process->program = NULL;
	for (size_t i = 0; i < logged.size; i++) {
		if (logged.bytes[i] == ' ' && !process->program)
			process->program = cli_format("%s", command);
		i += logged.bytes[i] == '\\' && i + 1 < logged.size;
		*end++ = logged.bytes[i];
	}
	process->command = command;
	process->program = process->program ? process->program : command;
}

/* Valgrind starts a log as soon as a process exists. This takes the command from it. */
static bool read_log(struct process *process, struct cg_error *error)
{
	FILE *log = fopen(cli_format("%s.log", process->path), "re");
	char *line = NULL;
	size_t room = 0;
	const char *privileged = NULL;
	long crash = 0;

	while (log && getline(&line, &room, log) > 0) {
		struct cg_text rest = cg_text_of(line);

		cg_take_until(&rest, ' ');
		cg_take_suffix(&rest, "\n");
		if (cg_take_prefix(&rest, "Command: "))
			set_command(process, rest);
		else if (cg_take_prefix(&rest, "Warning: Can't execute setuid/setgid/setcap executable: "))
			privileged = cli_format("%.*s", (int)rest.size, rest.bytes);
		else if (cg_take_prefix(&rest, "Process terminating with default action of signal "))
			crash = strtol(rest.bytes, NULL, 10);
	}
	free(line);
	if (log)
		(void)fclose(log);
	if (privileged)
		return cli_error(error, CG_ERROR_UNSUPPORTED, NULL, 0,
		                 "Valgrind cannot run %s, which is setuid or setgid or has capabilities; "
		                 "run a plain copy of it, or run it outside the command",
		                 privileged);
	/* Other signals, such as those of a closed pipe or a stopped server, are ordinary endings. */
	if (crash != SIGSEGV && crash != SIGBUS && crash != SIGILL && crash != SIGFPE &&
	    crash != SIGABRT)
		return true;
	return refuse(process, cli_format("crashed with signal %ld (%s)", crash, strsignal((int)crash)),
	              error);
}

struct cg_reader *dumps_open(const struct dumps *dumps, const struct process *process)
{
	struct cg_reader *reader = cli_need(cg_reader_new(dumps->names, NULL));

	if (!cg_reader_add_path(reader, process->path))
		cli_fail_memory();
	return reader;
}

static struct dump dump_of(const struct cg_part *part)
{
	struct dump dump = {"", cli_format("%.*s", (int)part->thread.size, part->thread.bytes)};

	for (size_t i = 0; i < part->header_count; i++) {
		struct cg_text value = part->headers[i].value;

		if (cg_take_prefix(&value, "Trigger: "))
			dump.trigger = cli_format("%s", value.bytes);
		if (cg_take_prefix(&value, "Timerange: Basic block ")) {
			cg_parse_count(cg_text_trim(cg_take_until(&value, '-')), &dump.start);
			cg_parse_count(cg_text_trim(value), &dump.end);
		}
	}
	return dump;
}

static void add_dump(struct dumps *dumps, struct process *process, const struct cg_part *part)
{
	struct dump dump = dump_of(part);

	/* Parent and child both return from these, and both have the counts since the call. */
	dump.repeated = process->forked && process->dump_count == 0 &&
	                (strcmp(dump.trigger, AFTER_CALL "_Fork") == 0 ||
	                 strcmp(dump.trigger, AFTER_CALL "vfork") == 0);
	process->dumps = cli_grow(process->dumps, process->dump_count, sizeof dump);
	process->dumps[process->dump_count++] = dump;
	dumps->event_count = part->event_count;
	memcpy(dumps->events, part->events, part->event_count * sizeof *part->events);
	if (!dump.repeated)
		cg_add_costs(dumps->total, part->total, part->event_count);
}

static void note_threads(struct dumps *dumps, const struct cg_record *record)
{
	static const char *const waits[] = {"pthread_join", "pthread_cond_wait",
	                                    "pthread_cond_timedwait", "pthread_cond_clockwait",
	                                    "pthread_barrier_wait"};
	struct cg_text name = cg_function_name(dumps->names, record->function);

	if (record->values[0] == 0)
		return;
	while (cg_take_prefix(&name, "_"))
		continue;
	dumps->runs_in_thread |= cg_text_starts(name, "start_thread");
	if (record->kind != CG_SELF)
		return;
	dumps->starts_thread |= cg_text_starts(name, "pthread_create");
	for (size_t i = 0; i < COUNT_OF(waits); i++)
		dumps->awaits_thread |= cg_text_starts(name, waits[i]);
}

/* Threads that all run the function may wait for one another. */
bool dumps_miss_threads(const struct dumps *dumps)
{
	return dumps->starts_thread || (dumps->awaits_thread && !dumps->runs_in_thread);
}

static bool read_dumps(struct dumps *dumps, struct process *process, struct cg_error *error)
{
	struct stat status;
	struct cg_error cause;
	enum cg_item item;

	if (stat(process->path, &status) != 0 || status.st_size == 0)
		return true;

	struct cg_reader *reader = dumps_open(dumps, process);
	cg_reader_want(reader, CG_BIT(CG_SELF) | (dumps->is_selective ? CG_BIT(CG_CALL) : 0), true);
	while ((item = cg_reader_next(reader, &cause)) > CG_END)
		if (item == CG_PART_END)
			add_dump(dumps, process, cg_reader_part(reader));
		else if (item == CG_RECORD && dumps->is_selective)
			note_threads(dumps, cg_reader_record(reader));
	cg_reader_free(reader);
	return item == CG_END ||
	       refuse(process, cli_format("left a damaged profile: %s", cause.message), error);
}

static bool add_process(struct dumps *dumps, const char *folder, uint64_t pid, bool forked,
                        struct cg_error *error)
{
	struct process process = {cli_format("%s/%" PRIu64, folder, pid), "?", "?", pid, forked};

	if (!read_log(&process, error) || !read_dumps(dumps, &process, error))
		return false;
	dumps->processes = cli_grow(dumps->processes, dumps->process_count, sizeof process);
	dumps->processes[dumps->process_count++] = process;
	return true;
}

/* Checking */

bool dump_is_incidental(const struct dump *dump)
{
	static const char *const calls[] = {"fork",   "_Fork",    "vfork",  "clone",
	                                    "execve", "execveat", "fexecve"};
	struct cg_text call = cg_text_of(dump->trigger);

	if (cg_take_prefix(&call, BEFORE_CALL) || cg_take_prefix(&call, AFTER_CALL))
		for (size_t i = 0; i < COUNT_OF(calls); i++)
			if (cg_text_is(call, calls[i]))
				return true;
	return false;
}

static bool is_before_call(const struct dump *dump)
{
	return cg_text_starts(cg_text_of(dump->trigger), BEFORE_CALL);
}

static uint64_t *counter(struct cg_table *table, uint64_t key)
{
	return cg_table_value(table, cli_need_number(cg_table_add(table, &key)));
}

/* Each child must start where a dump before a call ended, and no two at the same dump. */
static bool check_forks(const struct process *family, size_t count, struct cg_error *error)
{
	struct cg_table *unclaimed = cli_need(cg_table_new(sizeof(uint64_t), sizeof(uint64_t)));
	bool seen = true;

	for (size_t i = 0; i < count; i++)
		for (size_t k = 0; k < family[i].dump_count; k++)
			*counter(unclaimed, family[i].dumps[k].end) += is_before_call(&family[i].dumps[k]);
	for (size_t i = 1; seen && i < count; i++)
		if (family[i].dump_count > 0 && (*counter(unclaimed, family[i].dumps[0].start))-- == 0)
			seen = refuse(&family[i], "repeats its parent's counts: it was forked " UNSEEN_CALL,
			              error);
	cg_table_free(unclaimed);
	return seen;
}

static bool check_ending(const struct process *process, bool execs, struct cg_error *error)
{
	const struct dump *last = process->dump_count ? &process->dumps[process->dump_count - 1] : NULL;

	if (last && execs && is_before_call(last))
		return true;
	if (last && strcmp(last->trigger, AT_EXIT) == 0)
		return true;
	if (execs)
		return refuse(process, "lost its counts: it started another program " UNSEEN_CALL, error);
	if (last && is_before_call(last) && strstr(last->trigger, "exec"))
		return refuse(process,
		              "started a program that Valgrind could not follow, as when ldd sets "
		              "LD_TRACE_LOADED_OBJECTS; run that step outside the command",
		              error);
	return refuse(process,
	              "left no whole profile, as when it gets SIGKILL or Valgrind cannot run it; a "
	              "process must exit, or be ended by another signal, to be counted",
	              error);
}

/* Backwards, so that it is known whether a later program took the process over. */
static bool check_endings(const struct dumps *dumps, struct cg_error *error)
{
	struct cg_table *execs = cli_need(cg_table_new(sizeof(uint64_t), sizeof(uint64_t)));
	bool whole = true;

	for (size_t i = dumps->process_count; whole && i-- > 0;) {
		const struct process *process = &dumps->processes[i];

		whole = check_ending(process, *counter(execs, process->pid), error);
		*counter(execs, process->pid) = !process->forked;
	}
	cg_table_free(execs);
	return whole;
}

/* Callgrind then dumps only the thread that forks or execs. */
static bool check_threads(const struct dumps *dumps, struct cg_error *error)
{
	return dumps->process_count == 1 || *dumps->processes[0].dumps[0].thread == '\0' ||
	       cli_error(
			   error, CG_ERROR_UNSUPPORTED, NULL, 0,
			   "with --separate-threads, a run that forks or execs cannot be counted exactly");
}

/* Listing */

static int starts_with_digit(const struct dirent *entry)
{
	return cg_is_digit(entry->d_name[0]);
}

/* The process that started a program, and those that it forked. */
static bool add_family(struct dumps *dumps, const char *folder, struct cg_error *error)
{
	const uint64_t first = strtoull(strrchr(folder, '-') + 1, NULL, 10);
	const size_t start = dumps->process_count;
	struct dirent **files = NULL;
	const int count = scandir(folder, &files, starts_with_digit, versionsort);
	bool added = add_process(dumps, folder, first, false, error);

	if (count < 0)
		cli_fail_errno(folder);
	for (int i = 0; added && i < count; i++) {
		char *suffix;
		const uint64_t pid = strtoull(files[i]->d_name, &suffix, 10);

		if (pid != first && strcmp(suffix, ".log") == 0)
			added = add_process(dumps, folder, pid, true, error);
	}
	return added && check_forks(dumps->processes + start, dumps->process_count - start, error);
}

bool dumps_survey(struct dumps *dumps, const char *run, bool is_selective, struct cg_error *error)
{
	struct dirent **folders = NULL;
	const int count = scandir(run, &folders, starts_with_digit, alphasort);

	*dumps = (struct dumps){.names = cli_need(cg_names_new()), .is_selective = is_selective};
	if (count <= 0)
		return cli_error(error, CG_ERROR_IO, NULL, 0, "the command did not start");
	for (int i = 0; i < count; i++)
		if (!add_family(dumps, cli_format("%s/%s", run, folders[i]->d_name), error))
			return false;
	return check_endings(dumps, error) && check_threads(dumps, error);
}
