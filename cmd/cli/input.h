/* From operands to a reader or a profile. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/cli.h"

/* Replaces each directory by the regular files in it, in order of name. */
struct cli_list cli_files(struct cli_list operands);
struct cg_reader *cli_open(struct cli *cli, struct cli_list operands);
enum cg_item cli_next(struct cg_reader *reader);
/* Reads the operands. Where options.events is NULL, --event chooses. */
struct cg_profile *cli_load(struct cli *cli, struct cli_list operands,
                            struct cg_profile_options options);

#endif
