#pragma once

#include "api/opencl/khronos.h"

#include <span>
#include <string>
#include <type_traits>
#include <vector>

// The answers of the clGet...Info calls.

namespace headrace::opencl {

/// The bytes of an answer.
using Info = std::string;

namespace info {

/// The type is always spelt out, because the specification fixes each answer's size.
template <class T>
Info value(std::type_identity_t<T> item) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  return {reinterpret_cast<const char*>(&item), sizeof(T)};
}

template <class T>
Info list(const std::vector<T>& items) {
  const std::span bytes = std::as_bytes(std::span(items));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Info flag(bool set) {
  return value<cl_bool>(set ? CL_TRUE : CL_FALSE);
}

Info text(std::string_view characters);
Info joined(const std::vector<std::string>& words, char separator);
/// As a list of cl_name_version.
Info versioned(const std::vector<std::string>& names, cl_version version);

} // namespace info

/// Gives the host as much of `answer` as it asked for: its bytes, its size, or both.
void reply(const Info& answer, std::size_t capacity, void* bytes, std::size_t* size);

} // namespace headrace::opencl
