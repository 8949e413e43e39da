/* A change in the calls from one function to another, or in a function's own cost. */
struct cg_cause {
	cg_function caller, callee; /* as shown; the callee is CG_NONE for an own change */
	uint32_t flags;             /* CG_REPEATED: the calls re-enter, so the costs are the callee's */
	cg_cost explains; /* an estimate of what it adds to the total, within the figures below */
	cg_cost offset;   /* taken off `explains`, for the code that it stands in for */
	cg_cost calls_before, calls_after;
	const cg_cost *before, *after; /* for each event: of the calls, or the self cost */
	/*
	 * Where a fast path was lost or gained: the calls that are made in place of these, or NULL.
	 * `before` and `after` then hold the cost of both together.
	 */
	const struct cg_cause *fallback;
};

/* Read-only. Those that push the way the total went come first, and then by what they explain. */
struct cg_causes {
	uint32_t count;
	const struct cg_cause *causes;
};

/*
 * Explains the change in one event, or, unless `root` is CG_NONE, in that function's inclusive
 * cost. The graphs' profiles are as for cg_diff_new. The result does not refer to the graphs.
 */
struct cg_causes *cg_causes_new(const struct cg_graph *before, const struct cg_graph *after,
                                size_t event, cg_function root);
/*
 * The same, but what changed inside a library is laid on the calls into it. `in_library` is indexed
 * by function as shown.
 */
struct cg_causes *cg_causes_outside(const struct cg_graph *before, const struct cg_graph *after,
                                    size_t event, cg_function root, const bool *in_library);
void cg_causes_free(struct cg_causes *causes);
