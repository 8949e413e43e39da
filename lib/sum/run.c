/* Sorts parts into processes, and notes what their headers say of each. */
#include "sum/run.h"

#include <stdlib.h>

/* What a part's headers say. */
struct label {
	enum cg_process_kind kind;
	uint64_t number, thread, start, end;
	struct cg_text trigger;
};

/* In containers, separate runs have the same pid. Each repeat of a dump starts another process. */
struct process_key {
	cg_name pid, command, input;
	uint32_t repeat;
};

struct dump_key {
	struct process_key process;
	uint64_t number, thread;
};

struct cg_run *cg_run_new(struct cg_names *names)
{
	struct cg_gathered *all = cg_allocate(1, sizeof *all);

	if (!all)
		return NULL;
	all->names = names;
	all->processes_by_key = cg_table_new(sizeof(struct process_key), sizeof(uint32_t));
	all->sightings = cg_table_new(sizeof(struct dump_key), sizeof(uint32_t));
	all->moments = cg_table_new(sizeof(uint64_t), sizeof(struct cg_moment));
	all->units = cg_table_new(sizeof(cg_name), 2 * sizeof(cg_name));
	if (all->processes_by_key && all->sightings && all->moments && all->units)
		return &all->run;
	cg_run_free(&all->run);
	return NULL;
}

void cg_run_free(struct cg_run *run)
{
	struct cg_gathered *all = (struct cg_gathered *)run;

	if (!all)
		return;
	cg_table_free(all->processes_by_key);
	cg_table_free(all->sightings);
	cg_table_free(all->moments);
	cg_table_free(all->units);
	cg_array_free(&all->processes);
	cg_array_free(&all->dumps);
	cg_array_free(&all->process_of);
	free(all);
}

static cg_name name_of(struct cg_gathered *all, struct cg_text text)
{
	text.size = text.size < CG_MAX_NAME ? text.size : CG_MAX_NAME;

	const cg_name name = cg_name_add(all->names, text);
	all->out_of_memory |= name == CG_NONE;
	return name == CG_NONE ? 0 : name;
}

static void *value_of(struct cg_table *table, const void *key)
{
	const uint32_t row = cg_table_add(table, key);

	return row == CG_NONE ? NULL : cg_table_value(table, row);
}

/* Headers */

static uint64_t count_in(struct cg_text text)
{
	uint64_t count;

	return cg_parse_count(text, &count) ? count : 0;
}

static void read_description(struct cg_gathered *all, struct cg_text text, struct label *label)
{
	enum cg_process_kind kind = CG_UNTOLD;

	if (cg_take_prefix(&text, "Timerange: Basic block")) {
		label->start = count_in(cg_take_word(&text));
		cg_take_word(&text);
		label->end = count_in(cg_take_word(&text));
	} else if (cg_take_prefix(&text, "Trigger:")) {
		label->trigger = cg_text_trim(text);
		kind = CG_DUMPED;
	} else if (cg_text_is(text, CG_ROOT_HEADER) || cg_text_is(text, CG_CHILD_HEADER)) {
		kind = cg_text_is(text, CG_ROOT_HEADER) ? CG_ROOT : CG_CHILD;
	} else if (cg_take_prefix(&text, CG_FACTS_HEADER)) {
		cg_add_facts(&all->run, text);
		kind = CG_MERGED;
	} else if (cg_take_prefix(&text, CG_COMMAND_HEADER)) {
		all->run.command = name_of(all, cg_text_trim(text));
	} else if (cg_take_prefix(&text, CG_SELECTION_HEADER)) {
		all->run.selection = name_of(all, cg_text_trim(text));
	}
	if (kind > label->kind)
		label->kind = kind;
}

static void read_unit(struct cg_gathered *all, struct cg_text header)
{
	struct cg_text event;
	const cg_name unit = name_of(all, cg_unit_of(header, &event));

	if (unit == 0)
		return;

	cg_name *units = value_of(all->units, &(cg_name){name_of(all, event)});
	if (units)
		units[units[0] != 0 && units[0] != unit] = unit;
	all->out_of_memory |= !units;
}

static struct label read_label(struct cg_gathered *all, const struct cg_part *part)
{
	struct label label = {.number = 1, .thread = count_in(part->thread), .trigger = cg_text_of("")};
	const bool is_anonymous = part->pid.size == 0 && part->thread.size == 0;

	for (size_t i = 0; i < part->header_count; i++) {
		const struct cg_header *header = &part->headers[i];

		if (cg_text_is(header->key, "desc"))
			read_description(all, header->value, &label);
		else if (cg_text_is(header->key, "event"))
			read_unit(all, header->value);
		else if (cg_text_is(header->key, "part"))
			label.number = count_in(header->value);
		else if (cg_text_is(header->key, "summary") && label.kind == CG_UNTOLD && is_anonymous &&
		         part->command.size > 0)
			label.kind = CG_ONE_FILE;
	}
	return label;
}

/* Only a format 1 baseline has Cachegrind's caches and no command, and it ended in totals. */
static bool is_cut_baseline(const struct cg_part *part)
{
	bool has_cache = false;

	for (size_t i = 0; i < part->header_count; i++) {
		if (cg_text_is(part->headers[i].key, "totals") ||
		    cg_text_is(part->headers[i].key, "summary"))
			return false;
		has_cache |= cg_text_starts(part->headers[i].value, "I1 cache:");
	}
	return has_cache && part->creator.size == 0 && part->command.size == 0;
}

/* Processes */

static uint32_t find_process(struct cg_gathered *all, const struct cg_part *part,
                             const struct label *label)
{
	struct process_key key = {name_of(all, part->pid), name_of(all, part->command)};

	if (key.pid == 0 && part->input)
		key.input = name_of(all, cg_text_of(part->input));
	if (label->kind != CG_UNTOLD) {
		uint32_t *seen =
			value_of(all->sightings, &(struct dump_key){key, label->number, label->thread});

		if (!seen)
			return CG_NONE;
		key.repeat = (*seen)++;
	}

	const uint32_t process = cg_table_add(all->processes_by_key, &key);
	if (process == CG_NONE ||
	    !cg_array_extend(&all->processes, (size_t)process + 1, sizeof(struct cg_process)) ||
	    !cg_array_extend(&all->dumps, (size_t)process + 1, sizeof(struct cg_dumps)))
		return CG_NONE;
	((struct cg_process *)all->processes.items)[process] =
		(struct cg_process){key.pid, key.command};
	return process;
}

static bool names_any(struct cg_text trigger, const char *const *words)
{
	for (; cg_text_starts(trigger, "--dump-") && *words; words++)
		if (strcasestr(trigger.bytes, *words))
			return true;
	return false;
}

static bool add_dump(struct cg_gathered *all, struct cg_dumps *dumps, const struct label *label)
{
	static const char *const forks[] = {"fork", "spawn", "=clone", "=system", "=popen", NULL};
	static const char *const execs[] = {"=exec", NULL};
	const bool at_fork = names_any(label->trigger, forks);

	dumps->count++;
	dumps->dumped_at_fork |= at_fork;
	dumps->reached_exec |= names_any(label->trigger, execs);
	all->fork_dumps += cg_text_is(label->trigger, "--dump-before=fork");
	if (label->number > dumps->last_number)
		dumps->last_number = label->number;
	if (label->number == 1) {
		dumps->start = label->start;
		dumps->first_end = label->end;
	}

	struct cg_moment *moment = value_of(all->moments, &label->start);
	if (moment)
		moment->successors++;
	moment = moment ? value_of(all->moments, &label->end) : NULL;
	/* A program that asks for its own dumps is trusted to ask before it forks. */
	if (moment && !cg_text_is(label->trigger, "Program termination"))
		moment->room += at_fork || cg_text_starts(label->trigger, "Client Request") ? 2 : 1;
	return moment != NULL;
}

/* Each thread's part repeats the headers of its dump, which counts only once. */
static bool add_part(struct cg_gathered *all, uint32_t process, const struct label *label)
{
	struct cg_dumps *dumps = (struct cg_dumps *)all->dumps.items + process;
	const struct dump_key key = {{.repeat = process, .pid = CG_NONE}, label->number};

	if (label->kind > dumps->kind)
		dumps->kind = label->kind;
	if (label->kind != CG_DUMPED)
		return true;
	if (cg_text_is(label->trigger, "Program termination")) {
		dumps->ended = true;
		dumps->threads += label->thread != 0;
		if (label->thread > dumps->last_thread)
			dumps->last_thread = label->thread;
	}

	uint32_t *seen = value_of(all->sightings, &key);
	return seen && ((*seen)++ > 0 || add_dump(all, dumps, label));
}

void cg_run_add(struct cg_run *run, const struct cg_part *part)
{
	struct cg_gathered *all = (struct cg_gathered *)run;
	const struct label label = read_label(all, part);
	const uint32_t process = find_process(all, part, &label);

	if (process == CG_NONE || !add_part(all, process, &label) ||
	    !cg_array_extend(&all->process_of, part->index + 1, sizeof process)) {
		all->out_of_memory = true;
		return;
	}
	((uint32_t *)all->process_of.items)[part->index] = process;
	run->process_of = all->process_of.items;
	run->processes = all->processes.items;
	run->process_count = (uint32_t)all->processes.count;
	run->flaws |= is_cut_baseline(part) ? CG_BIT(CG_RUN_DAMAGED) : 0;
	run->vouched |= label.kind == CG_ROOT;
	run->merged |= label.kind == CG_MERGED;
	run->parts += label.kind != CG_MERGED;
	for (size_t event = 0; event < part->event_count; event++)
		run->counted |= part->total[event] != 0;
}
