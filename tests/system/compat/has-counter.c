/* has-counter instructions|migrations: succeeds if the kernel lets this process count them. */
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CPU_MIGRATIONS,
	};

	if (argc > 1 && strcmp(argv[1], "instructions") == 0) {
		attr.type = PERF_TYPE_HARDWARE;
		attr.config = PERF_COUNT_HW_INSTRUCTIONS;
		attr.exclude_kernel = 1;
	}
	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0;
}
