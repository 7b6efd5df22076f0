#pragma once

#include "api/opencl/errors.h"

#include <bit>
#include <span>
#include <vector>

// Forms of argument that many calls share.

namespace headrace::opencl {

/// A list that may be empty. Its pointer must be null just if its count is 0.
template <class T>
std::span<T> optional_list(T* items, cl_uint count, cl_int otherwise) {
  require((items == nullptr) == (count == 0), otherwise);
  return {items, count};
}

template <class T>
std::span<T> required_list(T* items, cl_uint count) {
  require(items != nullptr && count != 0, CL_INVALID_VALUE);
  return {items, count};
}

template <class Function>
void check_callback(Function* callback, const void* user_data) {
  require(callback != nullptr || user_data == nullptr, CL_INVALID_VALUE);
}

inline bool has_only(cl_bitfield flags, cl_bitfield allowed) {
  return (flags & ~allowed) == 0;
}

inline bool has_at_most_one(cl_bitfield flags, cl_bitfield exclusive) {
  return std::popcount(flags & exclusive) <= 1;
}

/// A copy of a list of names and values, with the 0 that ends it. Empty for a null list.
/// `take` is given each name and value. No name may come twice.
template <class T, class Take>
std::vector<T> read_properties(const T* list, cl_int bad, Take take) {
  if (!list)
    return {};
  const T* next = list;
  for (; *next != 0; next += 2) {
    for (const T* earlier = list; earlier != next; earlier += 2)
      require(*earlier != *next, bad);
    take(next[0], next[1]);
  }
  return {list, next + 1};
}

} // namespace headrace::opencl
