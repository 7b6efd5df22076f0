#include "runtime/module_format.h"

#include "support/digest.h"

#include <nlohmann/json.hpp>

namespace nlohmann {

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

} // namespace nlohmann

namespace headrace {

// Enumerators are stored by name, so that adding one does not change the meaning of old binaries.
// NOLINTBEGIN(modernize-use-using,performance-*)
NLOHMANN_JSON_SERIALIZE_ENUM(ModuleKind, {{ModuleKind::object, "object"},
                                          {ModuleKind::library, "library"},
                                          {ModuleKind::executable, "executable"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ParameterKind, {{ParameterKind::value, "value"},
                                             {ParameterKind::global, "global"},
                                             {ParameterKind::constant, "constant"},
                                             {ParameterKind::local, "local"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ScalarType, {{ScalarType::other, "other"},
                                          {ScalarType::i8, "i8"},
                                          {ScalarType::u8, "u8"},
                                          {ScalarType::i16, "i16"},
                                          {ScalarType::u16, "u16"},
                                          {ScalarType::i32, "i32"},
                                          {ScalarType::u32, "u32"},
                                          {ScalarType::i64, "i64"},
                                          {ScalarType::u64, "u64"},
                                          {ScalarType::f16, "f16"},
                                          {ScalarType::f32, "f32"},
                                          {ScalarType::f64, "f64"}})
// NOLINTEND(modernize-use-using,performance-*)

// A field that an older writer left out keeps its default, so a new field needs no new version.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Parameter, name, type_name, kind, scalar,
                                                components, size, is_const, is_restrict,
                                                is_volatile)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipeEnd, name, is_write, word_bytes, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Signature, name, parameters, required_group_size,
                                                attributes, pipes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileDependency, path, digest)

namespace {

using nlohmann::json;

constexpr std::string_view binary_header = "HEADRACE-PROGRAM 1\n";
constexpr std::string_view entry_header = "HEADRACE-MODULE 1\n";

json module_to_json(const Module& module) {
  return {{"bitcode", json::binary({module.bitcode.begin(), module.bitcode.end()})},
          {"kernels", module.kernels},
          {"print_strings", module.print_strings}};
}

Module module_from_json(const json& in) {
  const auto& bitcode = in.at("bitcode").get_binary();
  return {.bitcode = {bitcode.begin(), bitcode.end()},
          .kernels = in.at("kernels"),
          .print_strings = in.at("print_strings")};
}

/// The header, the digest of the content, then the content as CBOR.
std::string seal(std::string_view header, const json& content) {
  std::string cbor;
  json::to_cbor(content, cbor);
  return std::string(header) + digest(cbor) + cbor;
}

template <class T, class Read>
std::optional<T> unseal(std::string_view header, std::string_view bytes, Read read) {
  const std::size_t digest_size = digest("").size();
  if (!bytes.starts_with(header) || bytes.size() < header.size() + digest_size)
    return std::nullopt;
  std::string_view cbor = bytes.substr(header.size() + digest_size);
  if (bytes.substr(header.size(), digest_size) != digest(cbor))
    return std::nullopt;
  try {
    return read(json::from_cbor(cbor));
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

} // namespace

std::string write_program_binary(ModuleKind kind, const Module& module) {
  return seal(binary_header, {{"kind", kind}, {"module", module_to_json(module)}});
}

std::optional<ProgramBinary> read_program_binary(std::string_view bytes) {
  return unseal<ProgramBinary>(binary_header, bytes, [](const json& in) {
    return ProgramBinary{.kind = in.at("kind"), .module = module_from_json(in.at("module"))};
  });
}

std::string write_cache_entry(const ModuleResult& result) {
  return seal(entry_header, {{"log", result.log},
                             {"module", module_to_json(result.module)},
                             {"dependencies", result.dependencies}});
}

std::optional<ModuleResult> read_cache_entry(std::string_view bytes) {
  return unseal<ModuleResult>(entry_header, bytes, [](const json& in) {
    return ModuleResult{.status = BuildStatus::success,
                        .log = in.at("log"),
                        .module = module_from_json(in.at("module")),
                        .dependencies = in.at("dependencies")};
  });
}

} // namespace headrace
