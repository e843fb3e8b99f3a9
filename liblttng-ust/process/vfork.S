/*
 * vfork(), inside lttng_ust_shared_vm_begin() and _end(). It cannot be C: the child returns first
 * and overwrites the stack, so the return address must wait in a register.
 */
#include <sys/syscall.h>

#include "common/base/processor.h"

#ifdef PROCESSOR_VFORK
#include PROCESSOR_VFORK
#endif

	.section .note.GNU-stack, "", %progbits
