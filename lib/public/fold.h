/* Folding */

/* The name less recursion and caller marks, clone suffixes, hashes, lambda numbers and versions. */
cg_name cg_fold_name(struct cg_names *names, cg_name name);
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
