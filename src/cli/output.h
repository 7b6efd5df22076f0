#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace headrace::cli {

using Json = nlohmann::ordered_json;

enum ExitStatus { success = 0, bad_input = 1, wrong_call = 2, internal_fault = 3 };

/// `value` as text, with the version of the format as its first field.
std::string json_document(const Json& value);

/// What a command prints. Standard output gets the result, for people or as one JSON document.
struct Output {
  struct Failure {
    std::string out;
    std::string err;
  };

  bool json = false;

  /// Throws InputError if it cannot be written.
  void result(std::string_view text, const Json& value) const;

  /// The compiler's messages.
  static void log(std::string_view text);

  /// What to print for a failure. A signal handler must have it ready.
  [[nodiscard]] Failure describe_failure(std::string_view message) const;
  static void print(const Failure& failure);
};

} // namespace headrace::cli
