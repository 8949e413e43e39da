/*
 * Draws the facts of a run from its dumps. Callgrind names no process's parent, and says "Program
 * termination" of a crash too, so the rest is read from the functions that ran.
 */
#include <inttypes.h>
#include <stdio.h>

#include "sum/run.h"

enum landmark {
	MAIN,
	STARTS_CHILD,
	INSIDE_FORK,
	STARTS_THREAD,
	RUNS_THREAD,
	EXITS,
	EXITS_AT_ONCE,
	LANDMARKS
};

struct landmarks {
	bool ran[LANDMARKS];
	uint64_t calls[LANDMARKS];
	bool any_symbol;
};

/* Of the processes that ran one command from the very start. */
struct command {
	uint64_t count, first_end;
	bool lengths_differ, lacks_fork_dump;
};

struct tally {
	struct cg_table *commands;
	uint64_t roots, vouched, most_threads;
	uint64_t ended, from_start, continued; /* of the processes that Callgrind dumped */
	const struct cg_process *first;
	bool any_untold, any_fork_dump;
};

static uint64_t larger(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static uint64_t excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* Landmarks */

static enum landmark landmark_of(struct cg_text name)
{
	static const struct {
		const char *name;
		enum landmark landmark;
	} known[] = {
		{"main", MAIN},
		{"_Fork", INSIDE_FORK},
		{"fork", STARTS_CHILD},
		{"__libc_fork", STARTS_CHILD},
		{"vfork", STARTS_CHILD},
		{"posix_spawn", STARTS_CHILD},
		{"posix_spawnp", STARTS_CHILD},
		{"pthread_create", STARTS_THREAD},
		{"start_thread", RUNS_THREAD},
		{"exit", EXITS},
		{"_exit", EXITS_AT_ONCE},
		{"_Exit", EXITS_AT_ONCE},
		{"runtime.exit.abi0", EXITS},
	};

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		struct cg_text rest = name;

		if (name.bytes[0] == known[i].name[0] && name.size > 1 &&
		    name.bytes[1] == known[i].name[1] && cg_take_prefix(&rest, known[i].name) &&
		    (rest.size == 0 || rest.bytes[0] == '@' || rest.bytes[0] == '\''))
			return known[i].landmark;
	}
	return LANDMARKS;
}

bool cg_starts_process(struct cg_text name)
{
	return landmark_of(name) == STARTS_CHILD;
}

static bool find_landmarks(const struct cg_profile *profile, struct landmarks *found)
{
	struct cg_array marks = {0};

	if (!cg_array_extend(&marks, profile->function_count, sizeof(uint8_t)))
		return false;

	uint8_t *mark = marks.items;
	for (cg_function function = 0; function < profile->function_count; function++) {
		const struct cg_text name = cg_function_name(profile->names, function);

		mark[function] = profile->presence[function] ? (uint8_t)landmark_of(name) : LANDMARKS;
		if (mark[function] != LANDMARKS)
			found->ran[mark[function]] = true;
		found->any_symbol |=
			profile->presence[function] && name.bytes[0] != '0' && name.bytes[0] != '(';
	}
	/* A wrapper of the same name, such as libpthread's fork, is not a second call. */
	for (uint32_t i = 0; i < profile->arc_count; i++) {
		const struct cg_arc arc = profile->arcs[i];

		if (mark[arc.callee] != LANDMARKS && mark[arc.callee] != mark[arc.caller])
			found->calls[mark[arc.callee]] += (uint64_t)profile->arc_calls[i];
	}
	cg_array_free(&marks);
	return true;
}

/* Processes */

static const struct cg_dumps *dumps_of(const struct cg_gathered *all, uint32_t process)
{
	return (const struct cg_dumps *)all->dumps.items + process;
}

static bool is_earlier(const struct cg_names *names, const struct cg_process *a,
                       const struct cg_process *b)
{
	const size_t digits = cg_name_text(names, a->pid).size;
	const size_t other_digits = cg_name_text(names, b->pid).size;

	if (digits != other_digits)
		return digits < other_digits;
	if (a->pid != b->pid)
		return cg_name_compare(names, a->pid, b->pid) < 0;
	return cg_name_compare(names, a->command, b->command) < 0;
}

static bool add_start(struct cg_table *commands, cg_name name, const struct cg_dumps *dumps)
{
	const uint32_t row = cg_table_add(commands, &name);

	if (row == CG_NONE)
		return false;

	struct command *command = cg_table_value(commands, row);
	command->lengths_differ |= command->count++ > 0 && command->first_end != dumps->first_end;
	command->lacks_fork_dump |= !dumps->dumped_at_fork;
	command->first_end = dumps->first_end;
	return true;
}

static bool count_processes(struct cg_gathered *all, struct tally *tally)
{
	const struct cg_run *run = &all->run;

	tally->commands = cg_table_new(sizeof(cg_name), sizeof(struct command));
	if (!tally->commands)
		return false;
	for (uint32_t i = 0; i < run->process_count; i++) {
		const struct cg_dumps *dumps = dumps_of(all, i);
		const struct cg_process *process = &run->processes[i];
		const bool is_dumped = dumps->kind == CG_DUMPED;

		tally->roots += dumps->kind == CG_ROOT;
		tally->vouched += dumps->kind == CG_ROOT || dumps->kind == CG_CHILD;
		tally->most_threads = larger(tally->most_threads, dumps->threads);
		tally->any_untold |= dumps->kind == CG_UNTOLD;
		tally->any_fork_dump |= dumps->dumped_at_fork;
		tally->ended += dumps->ended;
		tally->continued += is_dumped && dumps->ended && dumps->start > 0;
		tally->from_start += is_dumped && dumps->ended && dumps->start == 0;
		if (dumps->kind == CG_CHILD || dumps->start > 0)
			continue;
		if ((is_dumped || dumps->kind == CG_ONE_FILE) &&
		    !add_start(tally->commands, process->command, dumps))
			return false;
		if (!tally->first || is_earlier(all->names, process, tally->first))
			tally->first = process;
	}
	return true;
}

static uint64_t count_first_command(const struct tally *tally)
{
	const uint32_t row =
		tally->first ? cg_table_find(tally->commands, &tally->first->command) : CG_NONE;

	return row == CG_NONE ? 0
	                      : ((const struct command *)cg_table_value(tally->commands, row))->count;
}

/* A child that zeroes its counters drops all that it inherited, the call of main included. */
static bool children_zeroed(const struct tally *tally, const struct landmarks *marks)
{
	return marks->ran[STARTS_CHILD] && marks->calls[MAIN] == 1 && count_first_command(tally) > 1;
}

/* The program started as often as its own command did, or as processes that no fork explains. */
static void count_starts(struct cg_gathered *all, const struct tally *tally,
                         const struct landmarks *marks)
{
	struct cg_run *run = &all->run;
	/* The call of fork is counted after the dump that it triggers, and so again by the child. */
	const uint64_t forks =
		larger(excess(marks->calls[STARTS_CHILD], tally->continued), all->fork_dumps);
	const uint64_t starts = larger(children_zeroed(tally, marks) ? 1 : count_first_command(tally),
	                               excess(tally->from_start, excess(forks, tally->continued)));
	const uint64_t exits = larger(marks->calls[EXITS], marks->calls[EXITS_AT_ONCE]);

	run->starts = tally->any_untold ? 0 : run->starts + tally->roots + starts;
	run->recorded += tally->vouched + tally->ended;
	run->exits += tally->vouched + (exits < tally->ended ? exits : tally->ended);
	if (tally->ended > 0)
		run->unrecorded += excess(forks, excess(tally->ended, starts));
}

bool cg_run_count(struct cg_run *run, const struct cg_profile *profile)
{
	struct cg_gathered *all = (struct cg_gathered *)run;
	struct landmarks marks = {0};
	struct tally tally = {0};

	if (all->is_counted)
		return true;
	all->is_counted =
		count_processes(all, &tally) && (tally.ended == 0 || find_landmarks(profile, &marks));
	if (all->is_counted)
		count_starts(all, &tally, &marks);
	cg_table_free(tally.commands);
	return all->is_counted;
}

/* Flaws */

/* exec ends a program without a last dump, and the next program has the same pid. */
static bool find_unfinished(struct cg_gathered *all)
{
	struct cg_run *run = &all->run;
	struct cg_table *last_commands = cg_table_new(sizeof(cg_name), sizeof(cg_name));
	bool stored = last_commands != NULL;

	for (uint32_t i = 0; stored && i < run->process_count; i++) {
		if (!dumps_of(all, i)->ended)
			continue;

		const uint32_t row = cg_table_add(last_commands, &run->processes[i].pid);
		if ((stored = row != CG_NONE))
			*(cg_name *)cg_table_value(last_commands, row) = run->processes[i].command;
	}
	for (uint32_t i = 0; stored && i < run->process_count; i++) {
		const struct cg_dumps *dumps = dumps_of(all, i);
		const uint32_t row = cg_table_find(last_commands, &run->processes[i].pid);

		if (dumps->kind == CG_DUMPED && !dumps->ended && !dumps->reached_exec &&
		    (row == CG_NONE ||
		     *(const cg_name *)cg_table_value(last_commands, row) == run->processes[i].command))
			run->flaws |= CG_BIT(CG_RUN_UNFINISHED);
	}
	cg_table_free(last_commands);
	return stored;
}

static uint32_t find_gaps(const struct cg_gathered *all, const struct tally *tally,
                          const struct landmarks *marks)
{
	uint32_t flaws = 0;

	for (uint32_t i = 0; i < all->run.process_count; i++) {
		const struct cg_dumps *dumps = dumps_of(all, i);

		if (dumps->kind != CG_DUMPED)
			continue;
		if (dumps->count < dumps->last_number)
			flaws |= CG_BIT(CG_RUN_LACKS_DUMPS);
		if (dumps->threads < dumps->last_thread)
			flaws |= CG_BIT(CG_RUN_LACKS_THREADS);
	}
	if (tally->most_threads == 1 && marks->ran[STARTS_THREAD] && !marks->ran[RUNS_THREAD])
		flaws |= CG_BIT(CG_RUN_LACKS_THREADS);
	return flaws;
}

/* A child that begins at a dump is clean only if that dump was made for its own fork. */
static uint32_t check_moments(const struct cg_gathered *all)
{
	uint32_t flaws = 0;

	for (uint32_t row = 0; row < cg_table_count(all->moments); row++) {
		const struct cg_moment *moment = cg_table_value(all->moments, row);

		if (*(const uint64_t *)cg_table_key(all->moments, row) > 0 &&
		    moment->successors > moment->room)
			flaws |= CG_BIT(moment->room > 0 ? CG_RUN_REPEATS : CG_RUN_LACKS_DUMPS);
	}
	return flaws;
}

/*
 * Processes that run one command from block 0, in a program that forks, are a parent and its
 * children, unless they are of one length, as separate runs are. Where forks were dumped, other
 * commands than the program's can only have come by exec.
 */
static bool has_undumped_fork(const struct tally *tally, const struct landmarks *marks)
{
	const bool may_fork = marks->ran[STARTS_CHILD] || marks->ran[INSIDE_FORK] || !marks->any_symbol;

	if (!tally->first || !may_fork || children_zeroed(tally, marks))
		return false;
	for (uint32_t row = 0; row < cg_table_count(tally->commands); row++) {
		const struct command *command = cg_table_value(tally->commands, row);

		if (command->lengths_differ && command->lacks_fork_dump &&
		    (!tally->any_fork_dump ||
		     *(const cg_name *)cg_table_key(tally->commands, row) == tally->first->command))
			return true;
	}
	return false;
}

static bool find_flaws(struct cg_gathered *all, const struct cg_profile *profile,
                       const struct cg_reader_options *reading, const struct tally *tally)
{
	struct landmarks marks = {0};

	if (reading->one_part || cg_table_count(all->moments) == 0)
		return true;
	/* The usual profile is of one process, and is spared a pass over its names. */
	if ((all->run.process_count > 1 || tally->most_threads == 1) &&
	    !find_landmarks(profile, &marks))
		return false;
	if (!reading->thread)
		all->run.flaws |= find_gaps(all, tally, &marks);
	if (!reading->thread && !reading->pid)
		all->run.flaws |= check_moments(all);
	if (has_undumped_fork(tally, &marks))
		all->run.flaws |= CG_BIT(CG_RUN_REPEATS);
	return find_unfinished(all);
}

/* The end */

cg_name cg_selection_of(struct cg_names *names, const struct cg_reader_options *reading)
{
	char text[CG_FACTS_SIZE] = "";

	if (reading->one_part)
		snprintf(text, sizeof text, " --part %" PRIu64, reading->part);
	if (reading->pid)
		snprintf(text + strlen(text), sizeof text / 4, " --process %s", reading->pid);
	if (reading->thread)
		snprintf(text + strlen(text), sizeof text / 4, " --thread %s", reading->thread);
	return cg_name_add(names, cg_text_trim(cg_text_of(text)));
}

static bool name_run(struct cg_gathered *all, const struct cg_reader_options *reading,
                     const struct cg_process *first)
{
	struct cg_run *run = &all->run;

	if (!run->merged)
		run->selection = cg_selection_of(all->names, reading);
	if (run->command == 0 && first)
		run->command = cg_command_digest(all->names, cg_name_text(all->names, first->command));
	return run->selection != CG_NONE && run->command != CG_NONE;
}

bool cg_run_finish(struct cg_run *run, const struct cg_profile *profile,
                   const struct cg_reader_options *reading, struct cg_error *error)
{
	static const struct cg_reader_options everything;
	struct cg_gathered *all = (struct cg_gathered *)run;
	struct tally tally = {0};

	reading = reading ? reading : &everything;

	const bool done = !all->out_of_memory && count_processes(all, &tally) &&
	                  find_flaws(all, profile, reading, &tally) &&
	                  name_run(all, reading, tally.first);
	cg_table_free(tally.commands);
	return done ? cg_check_units(all, profile, error) : cg_fail_memory(error);
}
