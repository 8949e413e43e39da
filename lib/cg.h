/*
 * libcg reads, sums, compares and writes Callgrind profiles. See libcg(3).
 *
 * The library has no global state, never prints and never exits. A function that takes a
 * struct cg_error reports failure by false or NULL and fills it in. One that takes none can only
 * run out of memory, and then returns NULL or CG_NONE. Every *_free function accepts NULL.
 */
#ifndef CG_H
#define CG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CG_VERSION "0.2.0"

#include "public/base.h"

#include "public/fold.h"

#include "public/source.h"

#include "public/read.h"

#include "public/events.h"

#include "public/profile.h"

#include "public/view.h"

#include "public/run.h"

#include "public/graph.h"

#include "public/write.h"

#include "public/diff.h"

#include "public/causes.h"

#endif
