#include "cli/output.h"

#include "support/error.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

namespace headrace::cli {
namespace {

/// Safe in a signal handler.
bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0)
      return false;
    text.remove_prefix(written);
  }
  return true;
}

} // namespace

std::string json_document(const Json& value) {
  Json document{{"version", 1}};
  document.update(value);
  // Paths and a kernel's output need not be UTF-8.
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void Output::result(std::string_view text, const Json& value) const {
  if (!write_all(STDOUT_FILENO, json ? json_document(value) : text))
    throw InputError("cannot write to standard output");
}

void Output::log(std::string_view text) {
  write_all(STDERR_FILENO, text);
}

Output::Failure Output::describe_failure(std::string_view message) const {
  return {json ? json_document({{"error", message}}) : "", fmt::format("headrace: {}\n", message)};
}

void Output::print(const Failure& failure) {
  write_all(STDOUT_FILENO, failure.out);
  write_all(STDERR_FILENO, failure.err);
}

} // namespace headrace::cli
