/* Folded stacks: a;b;c 12 */
#include "stacks.h"

static void add_stack(struct import *import, struct cg_text stack, uint64_t count)
{
	uint32_t node = STACK_ROOT;

	for (bool more = true; more;) {
		const struct cg_text name = take_until(&stack, ';');
		const struct place place = {stacks_function(import, cg_text_of(""), name)};

		node = stacks_child(import->stacks, node, stacks_place(import->stacks, place));
		more = text_end(name) != stack.bytes;
	}
	if (import->event_count == 0)
		import_event(import, cg_text_of("samples"));
	stacks_charge(import->stacks, node, 0, count);
}

void read_folded(struct import *import)
{
	import->stacks = stacks_new();
	for (struct cg_text line, stack, digits; import_line(import, &line);) {
		uint64_t count;

		if (line.size == 0 || is_comment(trim_start(line)))
			continue;
		if (!split_folded(line, &stack, &digits) || digits.size == line.size)
			import_reject(import, line, "a stack and a whole number, as in 'a;b;c 12'");
		else if (parse_count(digits, &count))
			add_stack(import, stack, count);
		else
			import_fail(import, CG_ERROR_RESOURCE, import->lines.number,
			            "the count is larger than 2^64-1");
	}
}
