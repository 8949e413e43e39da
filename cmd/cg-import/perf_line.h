/* The three kinds of line in the output of perf script. What a line lacks is empty. */
#ifndef PERF_LINE_H
#define PERF_LINE_H

#include "import.h"

/* command pid/tid [cpu] time: period event: text frame */
struct perf_header {
	bool has_time;
	struct cg_text period, event;
	struct cg_text frame; /* that of a sample with no stack */
};

/* address symbol+0xoffset (object) */
struct perf_frame {
	uint64_t address;
	struct cg_text symbol, object;
	bool has_object, inlined;
};

/* file:line (inlined) */
struct perf_source {
	struct cg_text file;
	uint64_t line;
	bool inlined;
};

/* Every field is optional, so any line is some header. */
struct perf_header parse_perf_header(struct cg_text line);
bool parse_perf_frame(struct cg_text line, struct perf_frame *frame);
bool parse_perf_source(struct cg_text line, struct perf_source *source);

#endif
