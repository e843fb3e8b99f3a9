/* What the stub finds on the stack of the thread that runs it. */
#ifndef CLI_ATTACH_FRAME_H
#define CLI_ATTACH_FRAME_H

#include "common/wire/mailbox.h"

#define FRAME_ADDRESS (MAILBOX_SIZE + 0)
#define FRAME_CREATE (MAILBOX_SIZE + 8)
#define FRAME_DETACH (MAILBOX_SIZE + 16)
#define FRAME_ERRNO (MAILBOX_SIZE + 24)
#define FRAME_THREAD (MAILBOX_SIZE + 32)
#define FRAME_MASK (MAILBOX_SIZE + 40)
#define FRAME_NO_TIME (MAILBOX_SIZE + 48)
#define FRAME_YIELDS (MAILBOX_SIZE + 64)
#define FRAME_REGISTERS (MAILBOX_SIZE + 72)
#define FRAME_RAX (FRAME_REGISTERS + 112)
#define FRAME_RIP (FRAME_REGISTERS + 128)

#define FRAME_RED_ZONE 128
#define FRAME_PAGE 4096
#define FRAME_MAPPING (FRAME_PAGE + (128 << 10)) /* the mailbox, then a stack for the stub */

#ifndef __ASSEMBLER__

struct frame {
	struct mailbox mailbox;
	uint64_t address; /* where to map the mailbox */
	uint64_t pthread_create, pthread_detach, errno_location;
	uint64_t thread;
	uint64_t signal_mask;
	uint64_t no_time[2];
	uint64_t yields; /* the interrupted call gives EINTR if a handler runs meanwhile */
	uint64_t r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rbx, rdx, rcx, rax;
	uint64_t flags, rip;
};

_Static_assert(offsetof(struct frame, rip) == FRAME_RIP, "the stub's offsets");

extern const unsigned char stub_start[], stub_end[];

#endif

#endif
