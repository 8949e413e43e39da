/* The three kinds of line in the output of perf script. What a line lacks is empty. */
#ifndef PERF_LINE_H
#define PERF_LINE_H

#include "import.h"

/* perf pads these fields to as many columns as they can fill. */
enum { COMMAND_WIDTH = 16, ADDRESS_WIDTH = 16 };

/* command pid/tid [cpu] misc time: period event: text frame */
struct perf_header {
	struct cg_text command, pid, tid; /* a single number is the tid, as it is by default */
	struct cg_text who;               /* the line up to the end of those */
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

/* perf_header.c */

/* Every field is optional, so any line is some header. */
struct perf_header parse_perf_header(struct cg_text line);
/* The frame in what follows a header's fields, or empty. */
struct cg_text first_frame(struct cg_text tail);
/* A header's frame may start early, at a data address or in a tracepoint's text. This skips that.
 */
struct cg_text last_frame(struct cg_text frame);
/* Such as sched:sched_switch or probe_app:parse, but not cycles:u. */
bool is_tracepoint(struct cg_text event);

/* perf_frame.c */

bool parse_perf_frame(struct cg_text line, struct perf_frame *frame);
bool parse_perf_source(struct cg_text line, struct perf_source *source);
/* Drops " ilen: 3 insn: 48 01 d0", which ends whatever line is the last of a sample. */
struct cg_text without_instruction(struct cg_text line);

#endif
