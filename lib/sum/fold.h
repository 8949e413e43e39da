/* What fold.c, which folds one name, shares with fold_view.c, which folds a whole profile. */
#ifndef CG_FOLD_H
#define CG_FOLD_H

#include "base/support.h"

/* cg_fold_name for a name that is known to have no marks. */
cg_name cg_fold_symbol(struct cg_names *names, cg_name name);

/* The first `size` bytes of a name, as a name. */
static inline cg_name cg_name_start(struct cg_names *names, cg_name name, size_t size)
{
	const struct cg_text text = cg_name_text(names, name);

	return size == text.size ? name : cg_name_add(names, (struct cg_text){text.bytes, size});
}

#endif
