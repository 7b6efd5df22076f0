#include "cli/kernel_arguments.h"

#include "cli/npy.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <fmt/format.h>

#include <random>

namespace headrace::cli {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Such as "global float* x".
std::string declaration(const Parameter& parameter) {
  const char* space = parameter.kind == ParameterKind::global     ? "global "
                      : parameter.kind == ParameterKind::constant ? "constant "
                      : parameter.kind == ParameterKind::local    ? "local "
                                                                  : "";
  return fmt::format("{}{} {}", space, parameter.type_name, parameter.name);
}

/// A vector of three takes the room of four.
unsigned stored_components(unsigned components) {
  return components == 3 ? 4 : components;
}

Array load(const std::string& path) {
  const std::string file = read_file(path);
  try {
    return parse_npy(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use {}: {}", path, error.what()));
  }
}

void check_type(const Parameter& parameter, const ElementType& type) {
  const ElementType* wanted = find_element_type(parameter.scalar);
  if (wanted && wanted != &type)
    throw InputError(fmt::format("it needs {} ({}), not {} ({})", wanted->name, wanted->numpy_name,
                                 type.name, type.numpy_name));
}

std::pair<const ElementType*, unsigned> parse_type(std::string_view name) {
  for (const ElementType& type : element_types())
    for (const unsigned components : {1, 2, 3, 4, 8, 16})
      if (name == fmt::format("{}{}", type.name, components > 1 ? std::to_string(components) : ""))
        return {&type, components};
  throw InputError(fmt::format("'{}' is not a scalar or vector type of OpenCL C", name));
}

Shape parse_shape(std::string_view text) {
  constexpr std::size_t numpy_dimensions = 32;
  Shape shape;
  for (const std::string_view length : split(text, 'x')) {
    shape.push_back(parse_number<std::uint64_t>(length).value_or(0));
    if (shape.back() == 0 || shape.size() == numpy_dimensions)
      throw InputError(fmt::format("'{}' is not a shape such as 4096 or 512x512", text));
  }
  return shape;
}

/// From TYPE:SHAPE, or from SHAPE and the parameter's type.
Array make_zeros(const Parameter& parameter, std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto [type, components] =
      colon == npos ? std::pair(find_element_type(parameter.scalar), parameter.components)
                    : parse_type(text.substr(0, colon));
  if (!type)
    throw InputError("say which type to make it of, as in out:uchar:4096");
  check_type(parameter, *type);
  Shape shape = parse_shape(text.substr(colon + 1));
  if (components > 1)
    shape.push_back(stored_components(components));
  return {*type, shape};
}

KernelArgument make_buffer(const Parameter& parameter, std::string_view word, unsigned seed) {
  KernelArgument argument{.parameter = &parameter, .is_result = word.starts_with("out:")};
  const bool is_random = word.starts_with("rand:");
  const bool is_new = is_random || argument.is_result;

  // A path may have an equals sign of its own.
  const std::string_view divider = is_new ? "=" : ".npy=";
  if (const std::size_t found = word.find(divider); found != npos) {
    argument.save_as = word.substr(found + divider.size());
    word = word.substr(0, found + divider.size() - 1);
    if (!argument.save_as.ends_with(".npy"))
      throw InputError(fmt::format("'{}' is not the name of a .npy file", argument.save_as));
  }
  if (!is_new && !word.ends_with(".npy"))
    throw InputError(
        fmt::format("it needs a .npy file, out:TYPE:SHAPE or rand:TYPE:SHAPE, not '{}'", word));

  const Array& array = argument.array.emplace(
      is_new ? make_zeros(parameter, word.substr(word.find(':') + 1)) : load(std::string(word)));
  check_type(parameter, array.type());
  if (parameter.size > 0 && array.bytes().size() % parameter.size != 0)
    throw InputError(fmt::format("its elements have {} bytes each, which do not divide {}",
                                 parameter.size, array.bytes().size()));
  const bool holds_records = !is_new && parameter.scalar == ScalarType::other &&
                             array.type().size == 1 && array.shape().size() > 1;
  if (holds_records && parameter.size > 0 && array.shape().back() != parameter.size)
    throw InputError(fmt::format("its elements have {} bytes each, but the records of {} have {}",
                                 parameter.size, word, array.shape().back()));
  std::mt19937_64 random(seed);
  for (std::size_t i = 0; is_random && i < array.count(); ++i)
    array.type().from_random(random(), array.element(i));
  return argument;
}

Array make_value(const Parameter& parameter, const std::string& word) {
  if (word.ends_with(".npy")) {
    Array array = load(word);
    check_type(parameter, array.type());
    if (array.bytes().size() != parameter.size)
      throw InputError(fmt::format("it has {} bytes, but {} holds {}", parameter.size, word,
                                   array.bytes().size()));
    return array;
  }
  const ElementType* type = find_element_type(parameter.scalar);
  if (!type)
    throw InputError(
        fmt::format("it needs a .npy file of {} bytes, not '{}'", parameter.size, word));

  const std::vector<std::string_view> numbers = split(word, ',');
  if (numbers.size() != 1 && numbers.size() != parameter.components)
    throw InputError(
        fmt::format("'{}' is {} numbers, not {}", word, numbers.size(), parameter.components));
  Array array(*type, {stored_components(parameter.components)});
  for (std::size_t i = 0; i < parameter.components; ++i)
    if (const std::string_view number = numbers[i % numbers.size()];
        !type->parse(number, array.element(i)))
      throw InputError(fmt::format("'{}' is not a number that {} can hold", number, type->name));
  return array;
}

std::size_t parse_local_bytes(std::string_view word) {
  constexpr std::string_view prefix = "local:";
  const auto bytes = word.starts_with(prefix)
                         ? parse_number<std::size_t>(word.substr(prefix.size()))
                         : std::nullopt;
  if (bytes.value_or(0) == 0)
    throw InputError(fmt::format("it needs local:BYTES, not '{}'", word));
  return *bytes;
}

KernelArgument make_argument(const Parameter& parameter, const std::string& word,
                             unsigned position) try {
  if (parameter.kind == ParameterKind::value)
    return {.parameter = &parameter, .array = make_value(parameter, word)};
  if (parameter.kind == ParameterKind::local)
    return {.parameter = &parameter, .local_bytes = parse_local_bytes(word)};
  return make_buffer(parameter, word, position);
} catch (const InputError& error) {
  throw InputError(fmt::format("parameter '{}': {}", declaration(parameter), error.what()));
}

} // namespace

Argument KernelArgument::for_launch() const {
  if (!array)
    return LocalArgument{local_bytes};
  if (!is_buffer())
    return ValueArgument{array->bytes()};
  return BufferArgument{reinterpret_cast<std::uintptr_t>(array->element(0)), array->bytes().size()};
}

std::vector<KernelArgument> make_arguments(const Signature& kernel,
                                           std::span<const std::string> words) {
  const std::vector<Parameter>& parameters = kernel.parameters;
  if (words.size() != parameters.size()) {
    std::vector<std::string> declarations;
    declarations.reserve(parameters.size());
    for (const Parameter& parameter : parameters)
      declarations.push_back(declaration(parameter));
    const std::string fault =
        words.size() < parameters.size()
            ? fmt::format("parameter '{}' has no argument", parameters[words.size()].name)
            : fmt::format("argument '{}' has no parameter", words[parameters.size()]);
    throw InputError(
        fmt::format("{} in {}({})", fault, kernel.name, fmt::join(declarations, ", ")));
  }
  std::vector<KernelArgument> arguments;
  arguments.reserve(words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    arguments.push_back(make_argument(parameters[i], words[i], i));
  return arguments;
}

} // namespace headrace::cli
