/* The subcommands of lttng-ust. Each takes its own name as argv[0] and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

enum cli_status {
	CLI_OK = 0,
	CLI_FAILED = 1,
	CLI_USAGE = 2,
};

int command_record(int argc, char **argv);
int command_view(int argc, char **argv);
int command_stats(int argc, char **argv);
int command_export(int argc, char **argv);
int command_list(int argc, char **argv);
int command_recover(int argc, char **argv);
int command_doctor(int argc, char **argv);

/* `lttng-ust list` on an ELF file. */
int list_binary(const char *path);

#endif
