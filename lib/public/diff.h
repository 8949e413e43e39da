/* Differences */

/* Read-only. Rows hold every function with a self record on either side. */
struct cg_diff {
	size_t event_count;
	const cg_cost *total_before, *total_after;
	uint32_t row_count;
	const cg_function *functions; /* as shown */
	const uint8_t *sides;         /* CG_BEFORE, CG_AFTER or both */
	const cg_cost *before, *after;
};

enum { CG_BEFORE = 1, CG_AFTER = 2 };

/*
 * Compares self costs. The profiles share their names and have the same events. Functions meet
 * where the views show them alike, and are left out where a view gives CG_NONE. Views may be NULL.
 */
struct cg_diff *cg_diff_new(const struct cg_profile *before, const cg_function *before_view,
                            const struct cg_profile *after, const cg_function *after_view,
                            struct cg_error *error);
void cg_diff_free(struct cg_diff *diff);

/*
 * Changes two folded views so that a function of one build is shown as its counterpart in the
 * other, under AFTER's name. cg-diff(1) gives the rules. False means that memory ran out.
 */
bool cg_pair(const struct cg_profile *before, cg_function *before_view,
             const struct cg_profile *after, cg_function *after_view);
/* Whether two file names are those of two versions of one shared library. */
bool cg_are_library_versions(struct cg_text name, struct cg_text other);
/* Whether two functions are one routine, for two processors: __strlen_avx2 and __strlen_evex. */
bool cg_are_variants(struct cg_text name, struct cg_text other);
