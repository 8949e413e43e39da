/* From operands to a reader or a profile. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/files.h"

struct cli_input {
	struct cg_profile *profile;
	struct cg_run *run;
	struct cli_list notes; /* for the user, besides the run's flaws */
};

/*
 * Reads the operands into the pool. Where options.events is NULL, --event chooses. It prints only
 * through the callbacks in cli->reading, which are NULL until cli_show_reading.
 */
bool cli_read(struct cli *cli, struct pool *pool, struct cli_list operands,
              struct cg_profile_options options, struct cli_input *input, struct cg_error *error);
/* Has the reader's warnings and progress go to standard error. */
void cli_show_reading(struct cli *cli);

/* The rest print warnings, and exit on failure. */

/* cli_read, with a warning for each flaw of the run. */
struct cli_input cli_load_input(struct cli *cli, struct pool *pool, struct cli_list operands,
                                struct cg_profile_options options);
struct cg_profile *cli_load(struct cli *cli, struct cli_list operands,
                            struct cg_profile_options options);
/* Replaces each directory by the regular files in it, in order of name. */
struct cli_list cli_files(struct cli_list operands);
struct cg_reader *cli_open(struct cli *cli, struct cli_list operands);
enum cg_item cli_next(struct cg_reader *reader);

#endif
