/* --before and --patch, for a tool that can exit. */
#ifndef REPORT_BEFORE_H
#define REPORT_BEFORE_H

#include "view/sides.h"

/* NULL without --patch. Call it before reading any profile, as it may take standard input. */
const struct patch *load_patch(struct cli *cli, struct pool *pool);
/* The profile of --before and that of the operands. Their notes go to standard error. */
const struct sides *load_sides(struct cli *cli, struct pool *pool, struct cli_list operands,
                               struct cg_profile_options options);

#endif
