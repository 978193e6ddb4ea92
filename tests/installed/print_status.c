/* Prints what Linux knows of a process that has loaded the library. */
#include <scorequant.h>
#include <stdio.h>

int main(void) {
  FILE* status = fopen("/proc/self/status", "r");
  char line[200];
  if (status == NULL) return 1;
  puts(sq_version());
  while (fgets(line, sizeof line, status) != NULL) fputs(line, stdout);
  return fclose(status);
}
