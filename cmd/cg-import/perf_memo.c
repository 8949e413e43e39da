#include "perf_memo.h"

#include <stdlib.h>

#include "perf_line.h"
#include "stacks.h"

enum { MEMO_BYTES = 16 << 20 };

void memo_clear(struct memo *memo)
{
	cg_names_free(memo->lines);
	free(memo->frames);
	*memo = (struct memo){0};
}

static bool parse_frame(struct import *import, struct cg_text text, struct frame *frame)
{
	struct perf_frame parsed;

	if (!parse_perf_frame(text, &parsed))
		return false;

	const struct place place = {stacks_function(import, parsed.object, parsed.symbol)};
	*frame = (struct frame){parsed.address, stacks_place(import->stacks, place), parsed.has_object,
	                        parsed.inlined};
	return true;
}

bool memo_frame(struct memo *memo, struct import *import, struct cg_text text, struct frame *frame)
{
	if (memo->bytes > MEMO_BYTES)
		memo_clear(memo);
	if (!memo->lines)
		memo->lines = cli_need(cg_names_new());

	const cg_name number = cg_name_add(memo->lines, text);
	if (number < memo->room && memo->frames[number].known) {
		*frame = memo->frames[number].frame;
		return true;
	}
	if (!parse_frame(import, text, frame))
		return false;
	if (number != CG_NONE) {
		memo->frames = cli_cover(memo->frames, &memo->room, number, sizeof *memo->frames);
		memo->frames[number] = (struct memo_entry){*frame, true};
		memo->bytes += text.size + sizeof *memo->frames;
	}
	return true;
}
