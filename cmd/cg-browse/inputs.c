/* Keeps the input readable, and reads each model when it is first needed or a little earlier. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model.h"
#include "print/out.h"
#include "report/before.h"

static const char *copy_of(const char *path)
{
	const int fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	FILE *file = fd < 0 ? NULL : tmpfile();

	if (!file)
		cli_fail_errno(fd < 0 ? path : "a temporary file");

	struct out *out = out_new(fileno(file), "a temporary file");
	for (ssize_t size = 1; size > 0; out_flush(out)) {
		size = read(fd, out->at, OUT_BUFFER_SIZE);
		if (size < 0)
			cli_fail_errno(path);
		out->at += size;
	}
	return cli_format("/proc/self/fd/%d", out->fd);
}

static void take(struct cli *cli, const char *path)
{
	if (strcmp(path, "-") != 0)
		return;
	if (cli->stdin_taken)
		cli_fail_usage("standard input can be read only once");
	cli->stdin_taken = true;
}

void inputs_open(struct inputs *inputs)
{
	struct cli *cli = &inputs->cli;

	inputs->patch = load_patch(cli, pool_new());
	inputs->named[BEFORE] = (struct cli_list){&cli->before, cli->before != NULL};
	inputs->named[AFTER] = cli->operands;
	for (size_t side = 0; side < SIDES; side++) {
		for (size_t i = 0; i < inputs->named[side].count; i++) {
			const char *path = inputs->named[side].items[i];
			struct stat status;

			take(cli, path);
			if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
				path = copy_of(path);
			cli_append(&inputs->files[side], path);
		}
	}
}

/* The first model's events keep their places, and the rest that were recorded follow. */
static const char *every_event(struct pool *pool, const struct model *first)
{
	const struct cg_profile *profile = model_profile(first);
	const char *list = first->cli.events ? first->cli.events : "";

	for (size_t i = 0; i < first->recorded.count; i++)
		if (cg_find_event(profile, cg_text_of(first->recorded.items[i])) == CG_NONE)
			list = pool_format(pool, "%s,%s", list, first->recorded.items[i]);
	return *list ? list : NULL;
}

static struct model *new_model(const struct inputs *inputs, enum depth depth)
{
	struct pool *pool = pool_new();
	struct model *model = pool_allocate(pool, 1, sizeof *model);

	*model = (struct model){pool, inputs->cli, inputs, depth};
	if (depth > DEPTH_FIRST)
		model->cli.events = every_event(pool, inputs->models[DEPTH_FIRST]);
	return model;
}

static void finish_loading(struct inputs *inputs)
{
	if (inputs->loading)
		pthread_join(inputs->loader, NULL);
	inputs->loading = false;
}

struct model *inputs_load(struct inputs *inputs, struct cg_error *error)
{
	struct model *model = new_model(inputs, DEPTH_FIRST);

	finish_loading(inputs);
	model_read(model);
	if (!model->loaded) {
		*error = model->error;
		error->file = error->file ? cli_format("%s", error->file) : NULL;
		pool_free(model->pool);
		return NULL;
	}
	for (size_t depth = 0; depth <= DEPTH_ADDRESSES; depth++) {
		if (inputs->models[depth])
			pool_free(inputs->models[depth]->pool);
		inputs->models[depth] = NULL;
	}
	return inputs->models[DEPTH_FIRST] = model;
}

static void *read_in_background(void *context)
{
	struct model *model = context;

	model_read(model);
	if (model->loaded)
		model_prepare(model);
	return NULL;
}

void inputs_read_ahead(struct inputs *inputs)
{
	sigset_t all, usual;

	if (inputs->models[DEPTH_LINES])
		return;

	/* Signals are for the thread that draws. */
	struct model *model = new_model(inputs, DEPTH_LINES);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);
	inputs->loading = pthread_create(&inputs->loader, NULL, read_in_background, model) == 0;
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	if (inputs->loading)
		inputs->models[DEPTH_LINES] = model;
	else
		pool_free(model->pool);
}

bool inputs_are_ready(struct inputs *inputs, enum depth depth)
{
	if (inputs->loading && pthread_tryjoin_np(inputs->loader, NULL) == 0)
		inputs->loading = false;
	return inputs->models[depth] && !(depth == DEPTH_LINES && inputs->loading);
}

struct model *inputs_model(struct inputs *inputs, enum depth depth, struct cg_error *error)
{
	if (depth == DEPTH_LINES)
		finish_loading(inputs);
	if (!inputs->models[depth]) {
		inputs->models[depth] = new_model(inputs, depth);
		model_read(inputs->models[depth]);
	}
	if (inputs->models[depth]->loaded)
		return inputs->models[depth];
	*error = inputs->models[depth]->error;
	return NULL;
}
