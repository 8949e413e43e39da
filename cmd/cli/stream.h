/* Parts and records one at a time, with --event, the filters, --fold and --rename-* applied. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "cli/cli.h"

struct stream {
	const struct cg_part *part;
	const struct cg_record *record;
	bool alters_totals; /* what the headers say of them no longer holds */

	struct cli *cli;
	struct cg_reader *reader;
	struct cg_events *events;
	bool alters;
	enum cg_marks marks;
	struct cg_part shown_part;
	struct cg_record shown_record;
	cg_cost values[CG_MAX_EVENTS], total[CG_MAX_EVENTS];
};

/* Without --event, each part keeps its own events. */
struct stream *stream_open(struct cli *cli);
/* Never CG_FAILED. By CG_END, every pattern is known to have matched. */
enum cg_item stream_next(struct stream *stream);

#endif
