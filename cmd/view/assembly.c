/* Chooses the binary of each function, and sets the profile's figures beside its instructions. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "view/assembly_parts.h"
#include "view/listing_parts.h"

struct object {
	cg_name name; /* after --rename-object */
	struct binary binary;
	struct steps steps; /* of all its functions that are asked for */
};

struct routine {
	struct steps steps;
	uint32_t object; /* or CG_NONE */
};

struct assembler {
	struct pool *pool;
	struct code *code;
	const struct cg_profile *profile;
	struct cg_table *objects; /* by name, in the order of the functions */
	uint32_t ir;              /* the event, or CG_NONE */
	bool has_jumps;
};

static struct object *object_at(const struct assembler *assembler, uint32_t row)
{
	return cg_table_value(assembler->objects, row);
}

/* Steps */

static void add_step(struct pool *pool, struct steps *steps, struct step step)
{
	steps->items = pool_grow(pool, steps->items, steps->count, sizeof step);
	steps->items[steps->count++] = step;
}

static int compare_steps(const void *a, const void *b)
{
	const struct step *x = a, *y = b;

	return x->address != y->address ? (x->address > y->address) - (x->address < y->address)
	                                : (x->detail > y->detail) - (x->detail < y->detail);
}

/* Code that lies in no file, as a JIT compiler's does, has the object ???. */
static uint32_t object_of(const struct assembler *assembler, cg_function function)
{
	const cg_name name = cg_function_identity(assembler->profile->names, function).object;
	const struct cg_text path = cg_name_text(assembler->profile->names, name);

	if (path.size == 0 || cg_text_is(path, "???") || strlen(path.bytes) != path.size)
		return CG_NONE;

	const uint32_t row = cli_need_number(cg_table_add(assembler->objects, &name));
	object_at(assembler, row)->name = name;
	object_at(assembler, row)->binary.path = path.bytes;
	return row;
}

/*
 * Keeps the addresses at which an instruction was counted. A call that began before counting did
 * has none, and Callgrind places it inside the instruction, a byte before the return address.
 */
static void drop_uncounted(const struct cg_profile *profile, struct steps *steps)
{
	size_t count = 0;

	for (size_t first = 0, end = 0; first < steps->count; first = end) {
		bool counted = false;

		for (; end < steps->count && steps->items[end].address == steps->items[first].address;
		     end++)
			counted |= cg_profile_detail(profile, steps->items[end].detail).kind == CG_SELF;
		for (size_t i = first; counted && i < end; i++)
			steps->items[count++] = steps->items[i];
	}
	steps->count = count;
}

static struct routine gather_steps(struct assembler *assembler, cg_function function)
{
	struct routine routine = {.object = CG_NONE};
	struct steps *steps = &routine.steps;

	for (uint32_t i = first_detail(assembler->code, AFTER, function); i != CG_NONE;
	     i = assembler->code->sides[AFTER].next[i]) {
		const struct cg_record detail = cg_profile_detail(assembler->profile, i);

		assembler->has_jumps |= detail.kind == CG_JUMP || detail.kind == CG_BRANCH;
		add_step(assembler->pool, steps, (struct step){detail.position[CG_INSTR], i});
	}
	if (steps->count > 1)
		qsort(steps->items, steps->count, sizeof *steps->items, compare_steps);
	drop_uncounted(assembler->profile, steps);
	if (steps->count > 0)
		routine.object = object_of(assembler, function);
	for (size_t i = 0; routine.object != CG_NONE && i < steps->count; i++)
		add_step(assembler->pool, &object_at(assembler, routine.object)->steps, steps->items[i]);
	return routine;
}

/* Binaries */

/* How likely it is that a --binary means this object: by its name, or since that is gone. */
static int likelihood(const struct object *object, const char *path)
{
	const struct cg_text own = cg_base_name(cg_text_of(object->binary.path));
	const bool same_name = cg_text_compare(own, cg_base_name(cg_text_of(path))) == 0;
	const bool is_gone = access(object->binary.path, F_OK) != 0;
	const bool is_library = cg_text_ends(own, ".so") || cg_text_find(own, ".so.");

	return object->binary.is_named ? 0 : 1 + 4 * same_name + 2 * is_gone + !is_library;
}

/* A binary that has the name of some other object of the profile is for that one alone. */
static bool names_other_object(const struct assembler *assembler, const char *path)
{
	const struct cg_graph *graph = assembler->code->after->graph;
	const struct cg_names *names = assembler->profile->names;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const cg_name object = cg_function_identity(names, graph->nodes[node].function).object;

		if (cg_common_ending(cg_name_text(names, object), cg_text_of(path)) > 0)
			return cg_table_find(assembler->objects, &object) == CG_NONE;
	}
	return false;
}

static void name_binary(const struct assembler *assembler, const char *path)
{
	struct object *best = NULL;
	int most = 0;

	for (uint32_t row = 0; row < cg_table_count(assembler->objects); row++) {
		const int score = likelihood(object_at(assembler, row), path);

		if (score > most) {
			best = object_at(assembler, row);
			most = score;
		}
	}
	if (best && !names_other_object(assembler, path))
		best->binary = (struct binary){path, true};
}

/* A changed constant moves no instruction, so only the date can give such a build away. */
static bool check_date(const struct code *code, const struct binary *binary, struct cg_error *error)
{
	struct stat file;

	return binary->is_named || stat(binary->path, &file) != 0 ||
	       !is_newer_than_profile(code->sources, &file) ||
	       cli_error(error, CG_ERROR_UNSUPPORTED, binary->path, 0,
	                 "was written after the profile, so it may not fit; record again, or name it "
	                 "with --binary if it is the build that ran");
}

static bool load_binaries(const struct assembler *assembler, const struct routine *routines,
                          size_t count, struct cg_error *error)
{
	for (uint32_t row = 0; row < cg_table_count(assembler->objects); row++) {
		struct object *object = object_at(assembler, row);

		qsort(object->steps.items, object->steps.count, sizeof(struct step), compare_steps);
		if (!disassemble(assembler->pool, &object->binary, object->steps, error))
			return false;
		for (size_t i = 0; i < count; i++)
			if (routines[i].object == row &&
			    !check_fit(assembler->profile, &object->binary, routines[i].steps, error))
				return false;
		if (!check_date(assembler->code, &object->binary, error))
			return false;
	}
	return true;
}

/* Rows */

/* The records of one instruction. */
struct tally {
	struct listing_row row;
	cg_cost *self;
	struct call_link *calls;
	size_t records[CG_KINDS];
	cg_cost taken, executed; /* by its records */
};

static void add_record(const struct assembler *assembler, struct tally *tally, uint32_t index)
{
	const struct cg_record detail = cg_profile_detail(assembler->profile, index);

	if (!tally->row.source || (detail.kind == CG_SELF && !tally->self)) {
		tally->row.source = source_of_detail(assembler->code, AFTER, &detail);
		tally->row.line = detail.position[CG_LINE];
	}
	tally->records[detail.kind]++;
	if (detail.kind == CG_SELF) {
		add_to_sum(assembler->pool, assembler->code, &tally->self, detail.values);
	} else if (detail.kind == CG_CALL) {
		link_call(assembler->pool, &tally->calls, AFTER, index);
		tally->taken += detail.count;
	} else {
		tally->taken += detail.kind == CG_BRANCH ? detail.taken : detail.count;
		tally->executed += detail.count;
	}
}

/*
 * Callgrind leaves out a branch in each context that never takes it, and records some jumps as
 * calls or returns. So the count of instructions is the surer count of executions. 0 means unknown.
 */
static cg_cost executions(const struct assembler *assembler, const struct instruction *instruction,
                          const struct tally *tally)
{
	const size_t jumps = tally->records[CG_JUMP] + tally->records[CG_BRANCH];

	if (assembler->ir != CG_NONE && tally->self && !is_via_plt(instruction))
		return tally->self[assembler->ir];
	return assembler->profile->part_count == 1 && jumps == tally->records[CG_SELF] ? tally->executed
	                                                                               : 0;
}

static void count_jump(const struct assembler *assembler, const struct binary *binary,
                       const struct instruction *instruction, struct tally *tally)
{
	const struct cg_text mnemonic = mnemonic_of(instruction);
	const bool is_jump = cg_text_starts(mnemonic, "j") || cg_text_starts(mnemonic, "loop");
	struct listing_row *row = &tally->row;

	if (binary->is_x86 ? !is_jump || !assembler->has_jumps : tally->executed == 0)
		return;
	row->after.count = executions(assembler, instruction, tally);
	row->taken = tally->taken;
	if (cg_text_starts(mnemonic, "jmp")) {
		row->taken = instruction->target && row->taken ? row->taken : row->after.count;
		row->after.count = row->taken;
	}
	row->jumps = row->taken > 0 || !cg_text_starts(mnemonic, "jmp");
}

static struct listing_row row_of(const struct instruction *instruction)
{
	return (struct listing_row){ROW_INSTRUCTION, .text = instruction->text,
	                            .address = instruction->address, .target = instruction->target};
}

/* Adds the instructions between two that ran, if they are few, and otherwise a gap. */
static void add_between(struct row_builder *builder, const struct instruction *previous,
                        const struct instruction *next, uint64_t context)
{
	const size_t count = (size_t)(next - previous - 1);

	if (count > context || next->address - previous->address > NEAR_BYTES)
		add_row(builder, (struct listing_row){ROW_GAP});
	else
		for (const struct instruction *at = previous + 1; at < next; at++)
			add_row(builder, row_of(at));
}

static void add_heading(struct row_builder *builder, const struct listing_row *row,
                        const struct listing_row *previous)
{
	if (row->line == 0 || (row->source == previous->source && row->line == previous->line))
		return;
	source_read(builder->code->sources, row->source);
	add_row(builder, (struct listing_row){ROW_LINE, row->source, row->line,
	                                      source_line(row->source, row->line)});
}

static struct listing list_routine(const struct assembler *assembler, struct routine routine,
                                   uint64_t context)
{
	const struct binary *binary = &object_at(assembler, routine.object)->binary;
	struct row_builder builder = {assembler->pool, assembler->code};
	const struct instruction *previous = NULL;
	struct listing_row previous_row = {0};

	while (routine.steps.count > 0) {
		const struct instruction *instruction =
			instruction_at(&binary->code, routine.steps.items->address);
		const struct steps own = take_instruction(&routine.steps, instruction);
		struct tally tally = {row_of(instruction)};

		for (size_t i = 0; i < own.count; i++)
			add_record(assembler, &tally, own.items[i].detail);
		count_jump(assembler, binary, instruction, &tally);
		tally.row.after.costs = tally.self;
		if (previous)
			add_between(&builder, previous, instruction, context);
		add_heading(&builder, &tally.row, &previous_row);
		add_row(&builder, tally.row);
		add_calls(&builder, tally.calls);
		previous = instruction;
		previous_row = tally.row;
	}
	return finish_rows(&builder);
}

struct listing *assembly_of_functions(struct pool *pool, struct code *code,
                                      struct assembly_request request, struct cg_error *error)
{
	const struct cg_profile *profile = code->after->graph->profile;
	struct assembler assembler = {pool, code, profile,
	                              pool_table(pool, sizeof(cg_name), sizeof(struct object)),
	                              cg_find_event(profile, cg_text_of("Ir"))};
	struct routine *routines = pool_allocate(pool, request.count, sizeof *routines);
	struct listing *listings = pool_allocate(pool, request.count, sizeof *listings);

	if (!(profile->common_positions & CG_BIT(CG_INSTR))) {
		cli_error(error, CG_ERROR_USAGE, NULL, 0,
		          "the profile has no addresses; record with cg-record --instr, or with valgrind "
		          "--tool=callgrind --dump-instr=yes --collect-jumps=yes");
		return NULL;
	}
	for (size_t i = 0; i < request.count; i++)
		routines[i] = gather_steps(&assembler, request.functions[i]);
	for (size_t i = 0; i < request.binaries.count; i++)
		name_binary(&assembler, request.binaries.items[i]);
	if (!load_binaries(&assembler, routines, request.count, error))
		return NULL;
	for (size_t i = 0; i < request.count; i++)
		if (routines[i].object != CG_NONE)
			listings[i] = list_routine(&assembler, routines[i], request.context);
	return listings;
}
