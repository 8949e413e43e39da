/* The processes, threads and parts of the input. Choosing one reads the input again. */
#include <inttypes.h>
#include <stdlib.h>

#include "browse.h"

struct choice {
	const char *name; /* NULL for all */
	const char *about;
	const char *pid, *thread;
	bool one_part;
	uint64_t part;
	cg_cost total;
};

struct chooser {
	struct browser *browser;
	struct cg_names *names;
	struct cg_table *places; /* from a choice's name to its place */
};

static void add_choice(struct chooser *chooser, struct choice choice)
{
	struct browser *browser = chooser->browser;
	const cg_name name =
		cli_need_number(cg_name_add(chooser->names, cg_text_of(choice.name ? choice.name : "")));
	const uint32_t place = cli_need_number(cg_table_add(chooser->places, &name));

	if (place < browser->choice_count) {
		browser->choices[place].total += choice.total;
		return;
	}
	browser->choices = cli_grow(browser->choices, browser->choice_count, sizeof choice);
	browser->choices[browser->choice_count++] = choice;
}

/* The strings outlive the model. */
static const char *kept(const struct chooser *chooser, const char *text)
{
	const cg_name name = cli_need_number(cg_name_add(chooser->names, cg_text_of(text)));

	return cg_name_text(chooser->names, name).bytes;
}

void list_choices(struct browser *browser, const struct model *model)
{
	struct chooser chooser = {browser, cli_need(cg_names_new()),
	                          pool_table(browser->scratch, sizeof(cg_name), 0)};
	const struct part *end = model->parts + model->part_count;
	bool several_pids = false;

	browser->first_event =
		kept(&chooser, cg_name_text(model->cli.names, model_profile(model)->events[0]).bytes);
	for (const struct part *part = model->parts; part < end; part++) {
		add_choice(&chooser, (struct choice){.about = "", .total = part->total});
		/* Two runs have no pid in common. */
		several_pids |= !model->sides && strcmp(part->pid, model->parts->pid) != 0;
	}
	for (const struct part *part = model->parts; part < end; part++) {
		const char *pid = several_pids && *part->pid ? kept(&chooser, part->pid) : NULL;
		const char *command = kept(&chooser, part->command);

		if (pid)
			add_choice(&chooser, (struct choice){cli_format("process %s", pid), command, pid,
			                                     .total = part->total});
		if (*part->thread)
			add_choice(&chooser, (struct choice){cli_format("thread %s%s%s", part->thread,
			                                                pid ? " of " : "", pid ? pid : ""),
			                                     command, pid, kept(&chooser, part->thread),
			                                     .total = part->total});
	}
	for (const struct part *part = model->parts; model->part_count > 1 && part < end; part++)
		add_choice(&chooser, (struct choice){cli_format("part %" PRIu64, part->index),
		                                     kept(&chooser, part->input), NULL, NULL, true,
		                                     part->index, part->total});
	browser->first_reading = browser->inputs.cli.reading;
}

static bool build(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	if (browser->choice_count < 3)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "The profile has just one part. Callgrind keeps threads apart under "
		                 "--separate-threads=yes.");
	screen->state = browser->choices;
	screen->count = browser->choice_count;
	screen->title = "Processes, threads and parts";
	screen->base = screen->bar_base = cg_magnitude(browser->choices->total);
	screen->columns = (struct columns){
		{browser->first_event}, .text = "", .text_kind = TABLE_TEXT, .one_side = true};
	return true;
}

static struct entry describe(const struct screen *screen, size_t row, struct pool *scratch)
{
	const struct choice *choice = (const struct choice *)screen->state + row;

	return (struct entry){
		{{true, 0, choice->total}},
		.text = cg_text_of(
			pool_format(scratch, "%-12s  %s", choice->name ? choice->name : "all", choice->about)),
		.spot = NOWHERE,
	};
}

static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	if (request != REQUEST_OPEN || shown_count(screen) == 0)
		return request == REQUEST_EVENT;

	const struct choice *choice = &browser->choices[shown_row(screen, screen->cursor)];
	struct cg_reader_options *reading = &browser->inputs.cli.reading;
	const struct cg_reader_options old = *reading;
	struct cg_error error;

	*reading = browser->first_reading;
	reading->pid = choice->pid ? choice->pid : reading->pid;
	reading->thread = choice->thread ? choice->thread : reading->thread;
	reading->one_part |= choice->one_part;
	reading->part = choice->one_part ? choice->part : reading->part;
	draw_busy("Reading...");

	struct model *model = inputs_load(&browser->inputs, &error);
	if (!model) {
		*reading = old;
		browser->message = error_text(browser->scratch, &error);
		return true;
	}
	browser->chosen = choice->name;
	if (!start_over(browser, model, &error))
		cli_fail(&error);
	return true;
}

const struct screen_kind parts_screen = {
	DEPTH_FIRST, true, "Enter show only this  Backspace back  / filter", build, describe, handle,
};
