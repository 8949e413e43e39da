/* A tree of stacks: read off the call graph if that is a forest, and else estimated from it. */
#ifndef STACKS_H
#define STACKS_H

#include "graph.h"

/* Frame 0 stands for everything. A frame's number is above its parent's. */
enum { ALL_FRAMES = 0 };

/* The deepest estimated stack. */
enum { ESTIMATE_DEPTH = 200 };

/* Stacks that read the same are one. */
struct frame_key {
	uint32_t parent;
	cg_name label; /* printable */
};

struct frame {
	cg_cost self, total;
	uint32_t node; /* one of those that it shows, or CG_NONE */
};

struct stacks {
	const struct request *request;
	const struct cg_graph *graph; /* with no view */
	bool exact;
	bool for_folding; /* labels hold no ; and exact costs may be negative */
	bool filtered;
	cg_cost *self;     /* by node: 0 where the filters leave it out */
	const bool *roots; /* by node, under --root; else NULL */
	cg_name *labels;   /* by node; 0 until needed */
	bool from_callgrind;
	struct cg_table *frames;
};

static inline struct frame *frame_at(const struct stacks *stacks, uint32_t frame)
{
	return cg_table_value(stacks->frames, frame);
}

static inline const struct frame_key *key_at(const struct stacks *stacks, uint32_t frame)
{
	return cg_table_key(stacks->frames, frame);
}

static inline struct cg_text frame_label(const struct stacks *stacks, uint32_t frame)
{
	return cg_name_text(stacks->request->cli->names, key_at(stacks, frame)->label);
}

static inline cg_cost edge_cost(const struct cg_graph *graph, uint32_t edge)
{
	return graph->edge_costs[edge * graph->profile->event_count];
}

static inline cg_cost node_cost(const struct cg_graph *graph, uint32_t node)
{
	return graph->inclusive[node * graph->profile->event_count];
}

/* stacks.c */

struct stacks build_stacks(const struct request *request, bool for_folding);
/* Each finds or makes a frame under `parent`. */
uint32_t named_frame(struct stacks *stacks, uint32_t parent, const char *label);
uint32_t node_frame(struct stacks *stacks, uint32_t parent, uint32_t node);

/* weights.c */

/* Proportions by which to split costs. None is negative. */
struct weights {
	cg_cost *edges;
	cg_cost *nodes; /* the self cost and the edges out */
	cg_cost *roots; /* how much of the node no caller accounts for */
};

struct weights weigh_graph(const struct stacks *stacks);

/* estimate.c */

void estimate_stacks(struct stacks *stacks);

#endif
