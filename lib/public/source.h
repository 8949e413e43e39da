/*
 * Streams: the bytes of a descriptor, out of gzip or zstd if they are in it. Every member or frame
 * is read and its checksum tested. Only zeros may follow the last.
 */

/* A zstd frame that needs a longer window is refused with CG_ERROR_RESOURCE. */
#define CG_MAX_ZSTD_WINDOW ((size_t)128 << 20)

struct cg_stream;

/* The descriptor stays open. */
struct cg_stream *cg_stream_new(int fd, struct cg_error *error);
void cg_stream_free(struct cg_stream *stream);
/*
 * `count` is less than `size` only at the end, or on failure, when it counts the bytes before the
 * fault. Compressed data that is cut short is CG_ERROR_TRUNCATED. Do not read on after a failure.
 */
bool cg_stream_read(struct cg_stream *stream, char *into, size_t size, size_t *count,
                    struct cg_error *error);
