/* Reads memory in a transaction or through the kernel, so that a bad pointer raises no signal. */
#include "liblttng-ust-userspace-probe/hit/peek.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/base/sandbox.h"
#include "liblttng-ust-userspace-probe/patch/arch.h"
#include "liblttng-ust/emit/calls.h"

#define MAX_STRING_LENGTH 4095
#define CHUNK 256 /* divides every page size */

/* The kernel reads the new mask before it finds that -1 is no operation. */
static bool is_readable(uintptr_t address)
{
	uintptr_t word = address & -sizeof(uint64_t);

	return word && SANDBOX_PERMITS(SYS_rt_sigprocmask) &&
	       syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof(uint64_t)) && errno == EINVAL;
}

static bool copy(void *buffer, uintptr_t address, size_t size)
{
	struct iovec to = {buffer, size}, from = {(void *)address, size};

	if (arch_try_copy(buffer, address, size))
		return true;
	if (SANDBOX_PERMITS(SYS_process_vm_readv)) {
		const ssize_t copied =
			process_vm_readv(lttng_ust_private_thread_id(), &to, 1, &from, 1, 0);

		if (copied >= 0 || errno == EFAULT)
			return (size_t)copied == size;
	}
	/* A sandbox or an emulator lacks that call. */
	if (!is_readable(address) || !is_readable(address + size - 1))
		return false;
	memcpy(buffer, (const void *)address, size);
	return true;
}

bool peek_integer(uintptr_t address, size_t size, uint64_t *value)
{
	*value = 0;
	if (copy(value, address, size))
		return true;
	*value = 0;
	return false;
}

unsigned char *peek_string(struct lttng_ust_stage *stage, unsigned char *cursor, uintptr_t address,
			   size_t limit)
{
	char chunk[CHUNK];
	size_t done = 0;

	if (!address)
		return lttng_ust_stage_string(stage, cursor, NULL);
	limit = MIN(limit, MAX_STRING_LENGTH);
	while (done < limit) {
		size_t size = MIN(CHUNK - (address + done) % CHUNK, limit - done), length;

		if (!copy(chunk, address + done, size))
			return lttng_ust_stage_string(stage, cursor, done ? "" : PEEK_UNREADABLE);
		length = strnlen(chunk, size);
		cursor = lttng_ust_stage_elements(stage, cursor, chunk, length, 1);
		if (length < size)
			break;
		done += size;
	}
	return lttng_ust_stage_string(stage, cursor, "");
}
