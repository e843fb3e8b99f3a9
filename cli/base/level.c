#include "cli/base/level.h"

#include <string.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/base/words.h"

bool level_parse(const char *text, int *parsed)
{
	static const char *const levels[][2] = {{"emerg", "emergency"},
						{"alert"},
						{"crit", "critical"},
						{"err", "error"},
						{"warning", "warn"},
						{"notice"},
						{"info"},
						{"debug_system"},
						{"debug_program"},
						{"debug_process"},
						{"debug_module"},
						{"debug_unit"},
						{"debug_function"},
						{"debug_line"},
						{"debug"}};
	const char *name = after_prefix(text, "LTTNG_UST_TRACEPOINT_LOGLEVEL_")
				   ?: after_prefix(text, "LTTNG_UST_LEVEL_") ?: after_prefix(text, "TRACE_") ?: text;

	for (size_t level = 0; level < ARRAY_SIZE(levels); level++) {
		if (!strcasecmp(name, levels[level][0]) || !strcmp(text, grouped(level).text) ||
		    (levels[level][1] && !strcasecmp(name, levels[level][1]))) {
			*parsed = (int)level;
			return true;
		}
	}
	cli_message("no log level '%s'; use emerg, alert, crit, err, warning, notice, info, "
		    "debug_{system,program,process,module,unit,function,line}, debug, or 0 to 14",
		    text);
	return false;
}
