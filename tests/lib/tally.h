/* A profile, against the plainest way to sum the records of the same input. */
#ifndef TALLY_H
#define TALLY_H

#include "check.h"

/* The options choose all of the first part's events, or its first, and every part must have them.
 */
void check_profile_against_records(const struct cg_profile *profile, struct cg_text input,
                                   struct cg_profile_options options);

#endif
