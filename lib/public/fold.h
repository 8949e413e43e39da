/* Folding */

/* The name less recursion and caller marks, clone suffixes, hashes, lambda numbers and versions. */
cg_name cg_fold_name(struct cg_names *names, cg_name name);

/* Which apostrophes in a producer's names can start a mark. */
enum cg_marks {
	CG_NO_MARKS,    /* as in a tree of stacks, once cg_unstacked has been applied */
	CG_DEPTH_MARKS, /* those before a number: f'2 */
	CG_ANY_MARKS    /* also those before a caller: f'main */
};

/* By a creator: header. Only Callgrind, or a producer that does not say, writes callers. */
enum cg_marks cg_marks_of(struct cg_text creator);
/* cg_fold_name, for a name that has only these marks. */
cg_name cg_fold_marked(struct cg_names *names, cg_name name, enum cg_marks marks);

/* The name less Callgrind's recursion and caller marks only. No NUL need follow. */
struct cg_text cg_symbol(struct cg_text name);
/* Whether Callgrind marked this as an activation inside another of the same symbol: f'2. */
bool cg_is_reentry(struct cg_text name);
/* Whether this is the part of a function that the compiler moved out of line: f.cold. */
bool cg_is_cold(struct cg_text name);
/* A symbol less its return type and parameters: f<int> for void f<int>(int) const. No NUL follows.
 */
struct cg_text cg_bare_name(struct cg_text symbol);
/* A bare name less its own template arguments: f for f<int>. No NUL follows. */
struct cg_text cg_template_name(struct cg_text name);
