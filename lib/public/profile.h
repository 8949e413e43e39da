/* Profiles: all input, summed. Costs lie in rows of event_count. */

/* What tells two details apart, besides kind, function, target and the CG_BIT of positions. */
enum {
	CG_BY_SOURCE_FILE = CG_BIT(CG_POSITIONS),
	CG_BY_TARGET_POSITION = CG_BY_SOURCE_FILE << 1,
	CG_BY_PART = CG_BY_SOURCE_FILE << 2,
	CG_BY_PLACE = CG_BY_PART - 1 /* all but the part */
};

struct cg_profile_options {
	const char *events;    /* as for cg_events_new */
	bool arcs;             /* sum the calls from each function to each other */
	uint32_t detail_kinds; /* also keep records of these kinds, */
	uint32_t detail_by;    /* summed where they agree in this */
	/* Optional: sees each part at its end. */
	void (*on_part)(void *context, const struct cg_part *part);
	void *context;
	bool lines_only; /* leave out of the details what is at line 0, which is no line */
};

/* What a profile holds of a function: 0 if nothing. Calls count only if they were kept. */
enum {
	CG_HAS_SELF = 1,
	CG_MAKES_CALLS = 2,
	CG_IS_CALLED = 4,
	CG_IN_JUMP = 8,
	CG_IS_STACK_NODE = 16
};

struct cg_arc {
	cg_function caller, callee;
};

/* Read-only. */
struct cg_profile {
	struct cg_names *names;
	size_t event_count;
	const cg_name *events, *formulas;
	const cg_cost *total;
	uint64_t part_count;
	uint32_t positions;        /* those that any part has */
	uint32_t common_positions; /* those that every part has */
	bool stacks;               /* every part is a tree of stacks */
	/* creator:, cmd:, event: and the desc: lines of caches and stacks, where no two parts differ */
	size_t header_count;
	const struct cg_header *headers;

	uint32_t function_count; /* `presence` and `self` are indexed by cg_function, below this */
	const uint8_t *presence;
	const cg_cost *self;

	uint32_t arc_count; /* no two arcs are equal; their costs are as written */
	const struct cg_arc *arcs;
	const cg_cost *arc_calls, *arc_costs;

	uint32_t detail_count;
};

/* Reads all that is left in the reader. `options` may be NULL. */
struct cg_profile *cg_profile_read(struct cg_reader *reader,
                                   const struct cg_profile_options *options,
                                   struct cg_error *error);
void cg_profile_free(struct cg_profile *profile);
/* Leaves it with no arcs. Of a graph's users, only trees and cg_graph_add_uncalled need them. */
void cg_profile_drop_arcs(struct cg_profile *profile);
/* A summed record. What detail_by left out is 0. */
struct cg_record cg_profile_detail(const struct cg_profile *profile, uint32_t index);
