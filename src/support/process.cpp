#include "support/process.h"

#include "support/error.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace headrace {
namespace {

/// Returns 0 or an error number.
int spawn(pid_t& child, std::vector<std::string>& command, const std::filesystem::path& folder,
          int output) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

} // namespace

ProcessResult run_process(std::vector<std::string> command, const std::filesystem::path& folder,
                          std::string_view package) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
  pid_t child = 0;
  const int error = spawn(child, command, folder, ends[1]);
  close(ends[1]);

  ProcessResult result;
  std::array<char, 4096> block;
  for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) != 0;) {
    if (count > 0)
      result.output.append(block.data(), count);
    else if (errno != EINTR)
      break;
  }
  close(ends[0]);
  if (error != 0)
    throw InputError(fmt::format("cannot run {} (from the package {}): {}", command[0], package,
                                 std::generic_category().message(error)));

  // A host that ignores SIGCHLD leaves no status. The caller then finds the results missing.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  result.succeeded = status == 0;
  return result;
}

} // namespace headrace
