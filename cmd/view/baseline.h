/*
 * Merged profiles. A baseline is one that holds only functions and calls, and is the same from one
 * checkout and run to the next.
 */
#ifndef VIEW_BASELINE_H
#define VIEW_BASELINE_H

#include "cli/input.h"

/* How to read a profile for each. A NULL list of events keeps them all. */
struct cg_profile_options merged_options(const char *events);
struct cg_profile_options baseline_options(const char *events);
/*
 * Both apply the filters and renames, and leave the writer to be flushed. A baseline is never
 * folded, and needs a writer that spells names.
 */
bool merged_write(struct cli *cli, const struct cli_input *input, struct cg_writer *writer,
                  struct cg_error *error);
bool baseline_write(struct cli *cli, const struct cli_input *input, struct cg_writer *writer,
                    struct cg_error *error);

/*
 * The function `shown`, marked '2 if `own` was. A file that lost these marks would show a cycle
 * where the original has exact inclusive costs.
 */
cg_function keep_reentry(struct cg_names *names, cg_function shown, cg_function own);

/* Puts .// in place of the build directory, in a view of the profile. */
void baseline_drop_paths(const struct cg_profile *profile, cg_function *view);
/* Puts the other profile's directory back, so that patterns and rules meet the same paths. */
void baseline_restore_paths(const struct cg_profile *profile, cg_function *view,
                            const struct cg_profile *other);

#endif
