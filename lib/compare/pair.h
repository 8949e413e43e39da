/*
 * Pairing goes in rounds, from strict to loose. Each round gives a key to whatever is still single,
 * and pairs where one item of each side has that key, so nothing is ever merged within a side.
 * pair.c holds the rounds, and likeness.c the keys that know how builds differ.
 */
#ifndef CG_PAIR_H
#define CG_PAIR_H

#include "base/support.h"

/* Each of these returns a piece of its argument, or an empty text if it does not apply. */

/* libz for /lib/libz.so.1.2.13, libc for libc-2.31.so, and bench for bench-0123456789abcdef. */
struct cg_text cg_object_stem(struct cg_text path);
/* strlen for __strlen_avx2. */
struct cg_text cg_variant_stem(struct cg_text name);

/* One name for the routines that share their code, of which a profile may show either. */
struct cg_text cg_variant_alias(struct cg_text stem);
/* Script profilers put paths and lines in names. This drops the directories, and perhaps lines. */
cg_name cg_placeless_name(struct cg_names *names, cg_name name, bool drop_lines);
/* Whether one function of this name could be listed under both files. */
bool cg_may_have_moved(struct cg_text name, struct cg_text file, struct cg_text other_file);

#endif
