// Starts a command as runc does. Usage: start ROOT FOLDER [NAME=VALUE]... -- COMMAND...
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (chroot(argv[1]) || chdir(argv[2])) return perror("start"), 1;
  clearenv();
  char **word = argv + 3;
  for (; strcmp(*word, "--"); word++) putenv(*word);
  char **command = word + 1;
  if (strchr(*command, '/')) return execv(*command, command), perror(*command), 1;
  // Unlike execvp, runc hands no file to a shell.
  char path[4096];
  for (char *folder = strtok(strdup(getenv("PATH")), ":"); folder; folder = strtok(0, ":")) {
    snprintf(path, sizeof path, "%s/%s", folder, *command);
    if (!access(path, X_OK)) return execv(path, command), perror(path), 1;
  }
  return puts("not on the PATH"), 1;
}
