/* Runs the statements of its argument on a database in memory. */
#include <sqlite3.h>
#include <stddef.h>

int main(int argc, char **argv)
{
	sqlite3 *database;

	return argc != 2 || sqlite3_open(":memory:", &database) ||
	       sqlite3_exec(database, argv[1], NULL, NULL, NULL) || sqlite3_close(database);
}
