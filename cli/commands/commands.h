/* The subcommands of lttng-ust. Each takes its own name as argv[0] and returns the exit status. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/base/status.h"

int command_record(int argc, char **argv);
int command_view(int argc, char **argv);
int command_stats(int argc, char **argv);
int command_tree(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_export(int argc, char **argv);
int command_list(int argc, char **argv);
int command_recover(int argc, char **argv);
int command_doctor(int argc, char **argv);

#endif
