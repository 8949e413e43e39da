/* Records and parts */

enum cg_kind { CG_SELF, CG_CALL, CG_JUMP, CG_BRANCH, CG_KINDS };
enum cg_position { CG_INSTR, CG_BB, CG_LINE, CG_POSITIONS };

/* Sets of kinds and of positions are masks of these bits. */
#define CG_BIT(member) (1U << (member))

const char *cg_kind_name(enum cg_kind kind);
const char *cg_position_name(enum cg_position position);

struct cg_record {
	enum cg_kind kind;
	uint64_t part; /* from 0, over all input */
	uint64_t line; /* the input line that holds the source position */
	cg_function function;
	cg_name source_file;             /* not the function's file where code was inlined */
	uint64_t position[CG_POSITIONS]; /* 0 where the part has no such column */
	const cg_cost *values;           /* one for each event: inclusive in a call, 0 in a jump */
	cg_cost count;                   /* calls made, or times a jump or branch was executed */
	cg_cost taken;                   /* of a branch */
	cg_function target;              /* of all kinds but CG_SELF */
	uint64_t target_position[CG_POSITIONS];
};

struct cg_header {
	struct cg_text key, value;
	uint64_t line;
};

struct cg_part {
	uint64_t index;
	const char *input;
	uint64_t line;                        /* where it starts */
	struct cg_text creator, command, pid; /* its own, or carried over; empty if unknown */
	struct cg_text thread;
	bool stacks;        /* it has the header `desc: ` CG_STACKS_HEADER */
	uint32_t positions; /* a mask */
	size_t event_count; /* 0 only in a part that has no records */
	const cg_name *events;
	size_t header_count; /* summary: and totals: may join them by the end of the part */
	const struct cg_header *headers;
	const cg_cost *total; /* the sum of the self records, at the end of the part */
};

/*
 * A part with this desc: header is a tree of stacks. Each function in it is one node, named as
 * the real function, then CG_STACKS_MARK, then hexadecimal digits that identify the whole stack.
 */
#define CG_STACKS_HEADER "Stacks: complete"
#define CG_STACKS_MARK "'@"

/* A stack node's name up to its mark. No NUL need follow. */
struct cg_text cg_unstacked(struct cg_text name);

/*
 * A flat report has no arcs. Its call counts come from, and its child costs go to, functions of
 * this object. A graph hides them, and does not cap the figures of such a profile.
 */
#define CG_REPORT_OBJECT "<report>"

/* The reader: a stream of parts and records, in input order. */

struct cg_reader;

struct cg_reader_options {
	bool partial;       /* read damaged input up to its last whole record, and warn */
	bool one_part;      /* yield only the part whose index is `part` */
	uint64_t part;      /*   (the others are still checked) */
	const char *thread; /* yield only parts with this thread: header */
	uint32_t jobs;      /* most threads to use, the caller's included; 0 picks a number */
	size_t block_size;  /* bytes to read at a time; 0 picks a size */
	bool portable;      /* do not use the processor's own vector instructions */
	/* Both are optional, and are called on the thread that calls cg_reader_next. */
	void (*warn)(void *context, const struct cg_error *warning);
	void (*progress)(void *context, const char *input, uint64_t bytes_read);
	void *context;
	const char *pid; /* yield only parts with this pid:, their own or carried over */
};

enum cg_item { CG_FAILED = -1, CG_END, CG_PART_BEGIN, CG_RECORD, CG_PART_END };

/* `options` may be NULL. */
struct cg_reader *cg_reader_new(struct cg_names *names, const struct cg_reader_options *options);
void cg_reader_free(struct cg_reader *reader);

/*
 * Inputs are added before the first read. A path or descriptor may hold gzip or zstd. The
 * descriptor stays open. Paths, labels and bytes are not copied. False means that memory ran out.
 */
bool cg_reader_add_path(struct cg_reader *reader, const char *path);
bool cg_reader_add_fd(struct cg_reader *reader, int fd, const char *label);
bool cg_reader_add_memory(struct cg_reader *reader, struct cg_text bytes, const char *label);

/*
 * Asks for less, before the first read: only the kinds in the mask, and with `sum_self` the self
 * records of each function block as one, after its calls, with no line or positions.
 */
void cg_reader_want(struct cg_reader *reader, uint32_t kinds, bool sum_self);

/* After CG_FAILED or CG_END, every further call returns the same. */
enum cg_item cg_reader_next(struct cg_reader *reader, struct cg_error *error);
/* Both addresses are fixed. Each call of cg_reader_next replaces what they hold. */
const struct cg_record *cg_reader_record(const struct cg_reader *reader);
const struct cg_part *cg_reader_part(const struct cg_reader *reader);
struct cg_names *cg_reader_names(const struct cg_reader *reader);
/* The first bytes of the current input, by which a caller can tell what else it might be. */
struct cg_text cg_reader_opening(const struct cg_reader *reader);
