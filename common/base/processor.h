/*
 * The one place that asks which processor this is. Each has a folder in common/processor/:
 *
 *   basics.h      the names that other/basics.h describes
 *   sequences.h   the restartable sequences that common/ring/rseq.h describes
 *   vfork.S       the body of liblttng-ust/process/vfork.S
 */
#ifndef COMMON_BASE_PROCESSOR_H
#define COMMON_BASE_PROCESSOR_H

#if defined(__x86_64__)
#define PROCESSOR_BASICS "common/processor/x86_64/basics.h"
#define PROCESSOR_SEQUENCES "common/processor/x86_64/sequences.h"
#define PROCESSOR_VFORK "common/processor/x86_64/vfork.S"
#elif defined(__aarch64__)
#define PROCESSOR_BASICS "common/processor/aarch64/basics.h"
#define PROCESSOR_SEQUENCES "common/processor/aarch64/sequences.h"
#define PROCESSOR_VFORK "common/processor/aarch64/vfork.S"
#else
#define PROCESSOR_BASICS "common/processor/other/basics.h"
#define PROCESSOR_SEQUENCES "common/processor/other/sequences.h"
#endif

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

#include PROCESSOR_BASICS
#endif

#endif
