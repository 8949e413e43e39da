/* perf's frame lines repeat, so each is parsed once. */
#ifndef PERF_MEMO_H
#define PERF_MEMO_H

#include "import.h"

struct frame {
	uint64_t address;
	uint32_t place;
	bool has_object, inlined;
};

/* It starts afresh when it is full, since compiled code can bring ever new addresses. */
struct memo {
	struct cg_names *lines;
	struct memo_entry {
		struct frame frame;
		bool known;
	} * frames; /* by line */
	size_t room, bytes;
};

/* False if the text is no frame. */
bool memo_frame(struct memo *memo, struct import *import, struct cg_text text, struct frame *frame);
void memo_clear(struct memo *memo);

#endif
