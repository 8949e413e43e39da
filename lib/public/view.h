/*
 * A view is an array, indexed by cg_function, that says as which function each one of a profile is
 * shown; CG_NONE leaves it out. This one, which the caller frees, shows a stack node as its
 * function and all others as themselves. Callers fold or rename by changing it.
 */
cg_function *cg_profile_view(const struct cg_profile *profile);
/*
 * Folds each name of a view. Unlike cg_fold_name, it can tell the apostrophe in it's from a caller
 * mark, as no function is named s. False means that memory ran out.
 */
bool cg_fold_view(const struct cg_profile *profile, cg_function *view);

/* The column of the event with this name, or chosen by this item of a list; else CG_NONE. */
uint32_t cg_find_event(const struct cg_profile *profile, struct cg_text item);
/*
 * What a percentage of this event is a share of: the sum of the sizes of all self costs. That is
 * the total unless some function's cost is negative. It takes a pass over the functions.
 */
cg_cost cg_share_base(const struct cg_profile *profile, size_t event);
