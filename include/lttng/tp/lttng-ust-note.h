/*
 * ELF notes that point at a module's constructors.
 *
 * A shared object's constructor may call a tracepoint whose site or provider is in a module that
 * the loader has yet to initialise. So the first module to start runs what the others have noted.
 *
 * Contract: compiled into applications. A note's description is a 32-bit offset from itself to a
 * `void (void)` function, which must bear being called twice. All of one type run before the next.
 */
#ifndef LTTNG_UST_TP_NOTE_H
#define LTTNG_UST_TP_NOTE_H

#include <lttng/ust-utils.h>

#define LTTNG_UST__NOTE_OWNER "lttng-ust"
#define LTTNG_UST__NOTE_PREPARE 1
#define LTTNG_UST__NOTE_START 2

/* clang-format off */
#define LTTNG_UST__NOTE(type, function) \
	__asm__(".pushsection .note.lttng-ust, \"a\", %note\n" \
		".balign 4\n" \
		".long 10, 4, " lttng_ust_stringify(type) "\n" \
		".asciz \"" LTTNG_UST__NOTE_OWNER "\"\n" \
		".balign 4\n" \
		".long " lttng_ust_stringify(function) " - .\n" \
		".popsection");
/* clang-format on */

#endif
