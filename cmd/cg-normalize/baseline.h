/* What makes a merged profile the same from one checkout and run to the next. */
#ifndef BASELINE_H
#define BASELINE_H

#include "cli/cli.h"

/* Takes the build directory out of the functions, which are indexed by the profile's own. */
void drop_build_directory(const struct cg_profile *profile, cg_function *functions);

#endif
