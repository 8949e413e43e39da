/* perf's text repeats, so each frame, thread and layout of a header is worked out once. */
#ifndef PERF_MEMO_H
#define PERF_MEMO_H

#include "perf_line.h"

struct frame {
	uint64_t address;
	uint32_t place;
	bool has_object, inlined;
};

/* Of frames or of threads. It starts afresh when full: compiled code brings ever new addresses. */
struct memo {
	struct cg_names *texts;
	struct memo_entry {
		union {
			struct frame frame;
			uint32_t thread;
		};
		struct cg_text text;
		cg_name next; /* the text that came after this one last time, and likely does again */
		bool known;
	} * entries; /* by text */
	size_t room, bytes;
	cg_name latest;
};

/* The latest header with an event, up to the end of that. Most headers differ only in digits. */
struct layout {
	char text[128];
	size_t size;
	struct perf_header header; /* of `text` */
};

/* As parse_perf_header. */
struct perf_header memo_header(struct layout *layout, struct cg_text line);
/* False if the text is no frame. */
bool memo_frame(struct memo *memo, struct import *import, struct cg_text text, struct frame *frame);
uint32_t memo_thread(struct memo *memo, struct import *import, const struct perf_header *header);
void memo_clear(struct memo *memo);

#endif
