/* The writer: canonical Callgrind text. */

struct cg_writer;

/* Takes the next bytes of output. On failure it returns false and leaves the cause in errno. */
typedef bool cg_sink(void *context, const char *bytes, size_t size);

/* With `spell_names`, names are written out each time, in place of ids. */
struct cg_writer *cg_writer_new(const struct cg_names *names, bool spell_names, cg_sink *sink,
                                void *context);
void cg_writer_free(struct cg_writer *writer);
/* Uses the part's headers, events and positions; the last two overrule the headers. */
bool cg_write_begin(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error);
/* A number past 2^64-1 is spread over several records. */
bool cg_write_record(struct cg_writer *writer, const struct cg_record *record,
                     struct cg_error *error);
/*
 * Writes headers that the part has gained, and the computed totals:. In a part that has
 * CG_FORMAT_HEADER, that line waits for the next part or flush, which tells if it is the last.
 */
bool cg_write_end(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error);
/* Hands the sink what is still buffered. Freeing the writer does not. */
bool cg_write_flush(struct cg_writer *writer, struct cg_error *error);

/* How to write a profile. Each array may be NULL. */
struct cg_merge_view {
	const cg_function *functions; /* by cg_function: as which to write it */
	const cg_name *files;         /* by cg_name: likewise for source files */
	const bool *left_out;         /* by cg_function: its records are dropped, but not calls to it */
	bool without_command;         /* the cmd: header is dropped */
	bool without_positions;       /* write self costs and arcs, in place of details */
	const struct cg_run *run;     /* if not NULL, its facts are written, with CG_FORMAT_HEADER */
};

/* Writes a profile's headers and details as one part, in an order that its names decide. */
bool cg_write_merged(struct cg_writer *writer, const struct cg_profile *profile,
                     struct cg_merge_view view, struct cg_error *error);
