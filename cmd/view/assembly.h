/*
 * Machine code as the rows of a listing: instructions in order of address with their costs, calls
 * and jumps, and a ROW_LINE wherever the source line changes. The text comes from objdump(1), and
 * is checked against the profile. With a BEFORE it shows AFTER alone, as addresses do not pair.
 */
#ifndef VIEW_ASSEMBLY_H
#define VIEW_ASSEMBLY_H

#include "view/listing.h"

/* The details to read a profile with. */
enum {
	ASSEMBLY_KINDS = LISTING_KINDS | CG_BIT(CG_JUMP) | CG_BIT(CG_BRANCH),
	ASSEMBLY_BY = LISTING_BY | CG_BIT(CG_INSTR) | CG_BY_TARGET_POSITION
};

struct assembly_request {
	const cg_function *functions; /* as shown */
	size_t count;
	struct cli_list binaries; /* the arguments of --binary */
	uint64_t context;         /* instructions that did not run to show beside those that did */
};

/*
 * Gives a listing for each function, which is empty if none of its code ran from a file. It is an
 * error, whose message says what to do, if the profile has no addresses or a binary does not fit
 * it.
 */
struct listing *assembly_of_functions(struct pool *pool, struct code *code,
                                      struct assembly_request request, struct cg_error *error);

#endif
