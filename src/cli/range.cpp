#include "cli/range.h"

#include "support/error.h"

#include <fmt/format.h>

#include <algorithm>

namespace headrace::cli {
namespace {

using Sizes = std::vector<std::uint64_t>;

/// The sizes of a buffer in the kernel's elements, fastest first.
Sizes sizes_of(const KernelArgument& buffer) {
  const Array& array = *buffer.array;
  Sizes sizes(array.shape().rbegin(), array.shape().rend());
  const std::uint64_t element_size = std::max(buffer.parameter->size, array.type().size);
  const std::uint64_t parts = element_size / array.type().size;
  if (sizes.empty() || sizes[0] % parts != 0)
    return {array.bytes().size() / element_size};
  sizes[0] /= parts;
  if (parts > 1 && sizes[0] == 1 && sizes.size() > 1)
    sizes.erase(sizes.begin());
  if (sizes.size() > 3)
    throw InputError(fmt::format("'{}' has more than 3 dimensions, so give the range with --global",
                                 buffer.parameter->name));
  return sizes;
}

Sizes default_sizes(const Signature& kernel, std::span<const KernelArgument> arguments) {
  // This is how a kernel says that it is a single task.
  if (kernel.required_group_size == Size3{1, 1, 1})
    return {1};
  auto model = std::ranges::find_if(arguments, &KernelArgument::is_result);
  if (model == arguments.end())
    model = std::ranges::find_if(arguments, &KernelArgument::is_buffer);
  return model == arguments.end() ? Sizes{1} : sizes_of(*model);
}

Size3 padded(const Sizes& sizes) {
  Size3 result{1, 1, 1};
  std::ranges::copy(sizes, result.begin());
  return result;
}

bool holds_more_than(const Size3& sizes, std::uint64_t limit) {
  return limit / sizes[0] / sizes[1] / sizes[2] == 0;
}

} // namespace

Range make_range(const LaunchOptions& options, const Signature& kernel,
                 std::span<const KernelArgument> arguments, const KernelResources& resources) {
  const Sizes global = options.global.empty() ? default_sizes(kernel, arguments) : options.global;
  Range range{.dimensions = static_cast<unsigned>(std::max(global.size(), options.local.size())),
              .global = padded(global),
              .local = options.local.empty() ? kernel.required_group_size : padded(options.local)};
  const auto show = [&](const Size3& sizes) {
    const auto used = std::find_if(sizes.rbegin(), sizes.rend() - 1, [](auto n) { return n > 1; });
    return fmt::format("{}", fmt::join(sizes.begin(), used.base(), ","));
  };

  if (holds_more_than(range.global, INT64_MAX))
    throw InputError(fmt::format("the range {} has 2^63 work-items or more", show(range.global)));
  if (!range.local)
    return range;
  const Size3& local = *range.local;
  if (local != kernel.required_group_size.value_or(local))
    throw InputError(fmt::format("'{}' requires the local size {}", kernel.name,
                                 show(*kernel.required_group_size)));
  if (holds_more_than(local, resources.max_group_size))
    throw InputError(fmt::format("the local size {} is more than the {} work-items of a group",
                                 show(local), resources.max_group_size));
  for (std::size_t d = 0; d < 3; ++d)
    if (range.global[d] % local[d] != 0)
      throw InputError(fmt::format("the local size {} does not divide the range {}", show(local),
                                   show(range.global)));
  return range;
}

} // namespace headrace::cli
