#pragma once

#include "support/error.h"

#include <gmock/gmock.h>

#include <string>

namespace headrace {

/// Matches a function that throws an InputError with just this message.
inline auto throws_input_error(const std::string& message) {
  return testing::ThrowsMessage<InputError>(testing::StrEq(message));
}

} // namespace headrace
