/* The state of an import of perf script. perf.c tells the lines apart; perf_sample.c adds them up.
 */
#ifndef PERF_H
#define PERF_H

#include "perf_memo.h"
#include "stacks.h"

struct sample {
	bool open;
	bool described; /* its header has a time or an event, and so cannot be a stray line */
	bool one_line;  /* its frame is from the header */
	uint64_t line;
	uint32_t thread;
	size_t event;
	uint64_t weight;
	struct frame *frames;
	size_t depth, room;
};

/* What the samples of an event have had. perf prints other fields for a tracepoint. */
struct event_fields {
	bool has_frames, lacks_frames, has_objects;
};

struct perf {
	struct import *import;
	struct stacks *stacks;
	struct memo frames, threads;
	struct layout layout;
	struct sample sample;
	uint64_t bare_frame_line;  /* of the latest frame, if it lacks the object that others have */
	uint64_t spare_blank_line; /* the latest that ended no sample */
	/* What the samples so far have had. */
	bool has_headers, has_ids, has_times, has_events, has_frames, has_stacks;
	struct event_fields seen[CG_MAX_EVENTS];
	bool in_command_line; /* of --header, which prints the newlines of its arguments */
	char *comment;        /* the line before, if it was one; else NULL */
};

static inline bool is_described(struct perf_header header)
{
	return header.has_time || header.event.size > 0;
}

void open_sample(struct perf *perf, struct perf_header header);
void add_frame(struct perf *perf, struct cg_text text);
/* It belongs to the latest frame. */
void add_source(struct perf *perf, struct perf_source source);
/* Adds the sample to the stacks, if one is open. */
void close_sample(struct perf *perf);
/* At the end of the input, where the last sample may be cut short. */
void finish_samples(struct perf *perf);

#endif
