/* Says when the machine changed, and not the code: its libraries, or its processor. */
#include <string.h>

#include "view/align.h"
#include "view/comparison_steps.h"
#include "view/wording.h"

/* A function of BEFORE that pairing joined with another machine's. */
struct swap {
	bool is_library;             /* and not a variant for a processor */
	struct cg_text names[SIDES]; /* those that differ */
};

struct machine {
	const struct comparison *comparison;
	struct cg_text project; /* the directory above the program's; empty if unknown */
	cg_function *was;       /* by function as shown: BEFORE's, plus one, if it is a swap */
	bool *swapped_objects;  /* by name */
};

static struct cg_text project_of(const struct cg_graph *graph)
{
	const struct cg_names *names = graph->profile->names;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct cg_identity identity =
			cg_function_identity(names, graph->nodes[node].function);

		if (cg_text_is(cg_name_text(names, identity.name), "main")) {
			struct cg_text directory = cg_directory_of(cg_name_text(names, identity.object));

			cg_take_suffix(&directory, "/");
			return cg_directory_of(directory);
		}
	}
	return cg_text_of("");
}

/* A new version of the project's own library is a change in the code. */
static bool is_own(const struct machine *machine, struct cg_text path)
{
	const struct cg_text project = machine->project;

	return project.size > 1 && path.size > project.size &&
	       memcmp(path.bytes, project.bytes, project.size) == 0 && !is_system_path(path);
}

static bool find_swap(const struct machine *machine, cg_function was, cg_function is,
                      struct swap *swap)
{
	const struct cg_names *names = machine->comparison->names;
	const struct cg_identity old = cg_function_identity(names, was);
	const struct cg_identity new = cg_function_identity(names, is);

	*swap = (struct swap){true,
	                      {cg_base_name(cg_name_text(names, old.object)),
	                       cg_base_name(cg_name_text(names, new.object))}};
	if (cg_are_library_versions(swap->names[BEFORE], swap->names[AFTER]))
		return !is_own(machine, cg_name_text(names, new.object));
	*swap = (struct swap){false, {cg_name_text(names, old.name), cg_name_text(names, new.name)}};
	return cg_are_variants(swap->names[BEFORE], swap->names[AFTER]);
}

/* Returns the row with the largest change that is a swap, or NULL. */
static const struct change_row *find_swaps(struct machine *machine)
{
	const struct comparison *comparison = machine->comparison;
	const struct side *before = &comparison->sides->side[BEFORE];
	struct swap swap;

	for (cg_function own = 0; own < before->profile->function_count; own++) {
		const cg_function shown = before->view[own], was = before->unpaired[own];

		if (shown != CG_NONE && shown != was && find_swap(machine, was, shown, &swap)) {
			machine->was[shown] = was + 1;
			machine->swapped_objects[cg_function_identity(comparison->names, shown).object] |=
				swap.is_library;
		}
	}
	for (size_t i = 0; i < comparison->row_count; i++)
		if (machine->was[comparison->rows[i].function])
			return &comparison->rows[i];
	return NULL;
}

static const cg_cost *calls_by_function(const struct comparison *comparison, size_t side)
{
	const struct cg_graph *graph = comparison->sides->side[side].graph;
	cg_cost *calls =
		pool_allocate(comparison->pool, cg_function_count(comparison->names), sizeof *calls);

	for (uint32_t node = 0; node < graph->node_count; node++)
		calls[graph->nodes[node].function] = graph->nodes[node].calls;
	return calls;
}

/* More calls of a routine are the program's doing, so AFTER is scaled to BEFORE's calls. */
static cg_cost sum_swaps(const struct machine *machine)
{
	const struct comparison *comparison = machine->comparison;
	const cg_cost *old = calls_by_function(comparison, BEFORE);
	const cg_cost *new = calls_by_function(comparison, AFTER);
	const size_t lead = comparison->lead;
	cg_cost sum = 0;

	for (size_t i = 0; i < comparison->row_count; i++) {
		const struct change_row *row = &comparison->rows[i];
		const cg_function function = row->function;
		const cg_name object = cg_function_identity(comparison->names, function).object;

		if ((!machine->was[function] && !machine->swapped_objects[object]) ||
		    (comparison->reached && !comparison->reached[function]))
			continue;
		sum += old[function] > 0 && new[function] > 0
		           ? cg_scale(row->after[lead], old[function], new[function]) - row->before[lead]
		           : row_change(row, lead);
	}
	return sum;
}

const char *machine_note(struct comparison *comparison)
{
	struct pool *pool = comparison->pool;
	const size_t lead = comparison->lead;
	const cg_cost change = comparison->total[AFTER][lead] - comparison->total[BEFORE][lead];

	if (change == 0)
		return NULL;

	struct machine machine = {
		comparison,
		project_of(comparison->sides->side[AFTER].graph),
		pool_allocate(pool, cg_function_count(comparison->names), sizeof(cg_function)),
		pool_allocate(pool, cg_name_count(comparison->names), sizeof(bool)),
	};
	const struct change_row *example = find_swaps(&machine);
	const cg_cost sum = example ? sum_swaps(&machine) : 0;
	struct swap swap;

	/* From half on, the machine outweighs all other causes together. */
	if (!example || (sum > 0) != (change > 0) || 2 * cg_magnitude(sum) < cg_magnitude(change))
		return NULL;
	find_swap(&machine, machine.was[example->function] - 1, example->function, &swap);
	comparison->machine_change = cg_magnitude(sum) < cg_magnitude(change) ? sum : change;
	return pool_format(pool,
	                   "the machine changed: about %s of the %s comes from other %s, such as %.80s "
	                   "before and %.80s after; record both sides on one machine",
	                   signed_count(pool, comparison->machine_change), signed_count(pool, change),
	                   swap.is_library ? "library versions" : "processors' routines",
	                   swap.names[BEFORE].bytes, swap.names[AFTER].bytes);
}
