/* Folded stacks: a;b;c 12 */
#include "stacks.h"

/* Fractions are counted in the largest of these that makes every count whole. */
static const char *const units[] = {"samples",     "millisamples", "microsamples", "nanosamples",
                                    "picosamples", "femtosamples", "attosamples"};
enum { UNIT_DIGITS = 3, UNIT_RATIO = 1000 };

struct folded {
	struct import *import;
	uint32_t thread;
	size_t unit;
	cg_cost largest; /* of the counts so far, in that unit */
	bool has_single_count;
};

static bool is_zero(char c)
{
	return c == '0';
}

static void shrink_unit(struct folded *folded)
{
	const struct column *column = &folded->import->stacks->columns[0];

	folded->unit++;
	folded->largest *= UNIT_RATIO;
	for (size_t row = 0; row < column->count; row++)
		column->costs[row] *= UNIT_RATIO;
}

/* False if this count, or another in the unit that this one needs, is past 2^64-1. */
static bool parse_in_units(struct folded *folded, struct cg_text fraction, cg_cost *count)
{
	uint64_t whole;

	if (!cg_parse_count(cg_take_until(&fraction, '.'), &whole))
		return false;
	take_trailing(&fraction, is_zero);
	while (fraction.size > folded->unit * UNIT_DIGITS) {
		if (folded->unit + 1 == COUNT_OF(units) || folded->largest > UINT64_MAX / UNIT_RATIO)
			return false;
		shrink_unit(folded);
	}
	*count = whole;
	for (size_t i = 0; i < folded->unit * UNIT_DIGITS; i++)
		*count = *count * 10 + (i < fraction.size ? fraction.bytes[i] - '0' : 0);
	folded->largest = *count > folded->largest ? *count : folded->largest;
	return *count <= UINT64_MAX;
}

static void add_stack(struct folded *folded, struct cg_text stack, cg_cost count)
{
	struct stacks *stacks = folded->import->stacks;
	struct cg_text shorter, other_count;
	uint32_t node = STACK_ROOT;

	if (!folded->has_single_count)
		folded->has_single_count = !split_folded(stack, &shorter, &other_count) || !shorter.size;
	for (bool more = true; more;) {
		const struct cg_text name = cg_take_until(&stack, ';');
		const struct place place = {stacks_function(folded->import, cg_text_of(""), name)};

		node = stacks_child(stacks, node, stacks_place(stacks, place));
		more = text_end(name) != stack.bytes;
	}
	stacks_charge(stacks, stacks_row(stacks, (struct row){node, folded->thread}), 0, count);
}

static void read_line(struct folded *folded, struct cg_text line)
{
	struct import *import = folded->import;
	struct cg_text stack, digits;
	cg_cost count;

	if (!split_folded(line, &stack, &digits) || digits.size == line.size)
		import_reject(import, line, "a stack and a count, as in 'a;b;c 12'");
	else if (parse_in_units(folded, digits, &count))
		add_stack(folded, stack, count);
	else if (folded->unit == 0 && !cg_text_find(digits, "."))
		import_fail(import, CG_ERROR_RESOURCE, import->lines.number,
		            "the count is larger than 2^64-1");
	else
		import_fail(import, CG_ERROR_RESOURCE, import->lines.number,
		            "the counts have too many digits to be kept exactly; round them");
}

void read_folded(struct import *import)
{
	import->stacks = stacks_new();

	struct folded folded = {import, stacks_thread(import->stacks, (struct thread){0})};
	for (struct cg_text line; import_line(import, &line);)
		if (line.size > 0 && !is_comment(trim_start(line)))
			read_line(&folded, line);
	if (cg_table_count(import->stacks->rows) == 0)
		return;
	import_event(import, cg_text_of(units[folded.unit]));
	if (!folded.has_single_count && !import->format_given)
		import_fail(import, CG_ERROR_UNSUPPORTED, 0,
		            "every line ends in two counts, as in a diff of folded stacks; import each "
		            "side and use cg-diff, or give --from folded if the first is part of a name");
}
