/*
 * Debian builds its archives for glibc, whose fortified calls musl lacks. These stand in for them,
 * so that the tools can be linked with musl and tested there. A musl system needs none of this.
 */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FORWARD(call) \
	va_list arguments; \
	va_start(arguments, format); \
	const int size = call; \
	va_end(arguments); \
	return size

/* Each takes a flag and the size of its buffer, which are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-unused-parameters) */

int __vfprintf_chk(FILE *file, int flag, const char *format, va_list arguments)
{
	return vfprintf(file, format, arguments);
}

int __fprintf_chk(FILE *file, int flag, const char *format, ...)
{
	FORWARD(vfprintf(file, format, arguments));
}

int __vsnprintf_chk(char *to, size_t most, int flag, size_t room, const char *format,
                    va_list arguments)
{
	return vsnprintf(to, most, format, arguments);
}

int __snprintf_chk(char *to, size_t most, int flag, size_t room, const char *format, ...)
{
	FORWARD(vsnprintf(to, most, format, arguments));
}

int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...)
{
	FORWARD(vsprintf(to, format, arguments));
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
	return memcpy(to, from, size);
}

char *__strcpy_chk(char *to, const char *from, size_t room)
{
	return memcpy(to, from, strlen(from) + 1);
}

void __explicit_bzero_chk(void *bytes, size_t size, size_t room)
{
	explicit_bzero(bytes, size);
}

int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *dso)
{
	return pthread_atfork(prepare, parent, child);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-unused-parameters) */
