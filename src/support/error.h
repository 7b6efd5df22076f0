#pragma once

#include <stdexcept>

namespace headrace {

/// A fault in what the user gave us. The message tells them what to change.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A fault in Headrace itself.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

} // namespace headrace
