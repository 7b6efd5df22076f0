#include "runtime/build.h"

#include "runtime/module_format.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace headrace {
namespace {

/// Each part of a key follows its length, so that different parts never make the same key.
void add_part(std::string& key, std::string_view part) {
  key += fmt::format("{}:{}", part.size(), part);
}

void add_parts(std::string& key, const std::vector<std::string>& parts) {
  add_part(key, std::to_string(parts.size()));
  for (const std::string& part : parts)
    add_part(key, part);
}

std::string start_key(std::string_view goal) {
  std::string key;
  add_part(key, goal);
  add_part(key, compiler_identity());
  return key;
}

std::string source_key(std::string_view goal, const CompileRequest& request) {
  std::string key = start_key(goal);
  add_parts(key, request.options);
  add_parts(key, request.dialect.extensions);
  add_parts(key, request.dialect.features);
  add_parts(key, {request.source.name, request.source.text});
  for (const SourceFile& header : request.headers)
    add_parts(key, {header.name, header.text});
  return key;
}

/// The key of a result that looked at files, which a relative path makes depend on the folder.
std::string key_in_working_folder(std::string key) {
  std::error_code deleted;
  add_part(key, std::filesystem::current_path(deleted).native());
  return key;
}

bool is_unchanged(const FileDependency& dependency) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(dependency.path, unreadable))
    return !dependency.digest;
  try {
    return dependency.digest == digest(read_file(dependency.path));
  } catch (const InputError&) {
    return false;
  }
}

std::optional<ModuleResult> find_fresh(const DiskCache& cache, const std::string& key) {
  std::optional<std::string> bytes = cache.find(key);
  std::optional<ModuleResult> result = bytes ? read_cache_entry(*bytes) : std::nullopt;
  if (result && !std::ranges::all_of(result->dependencies, is_unchanged))
    return std::nullopt;
  return result;
}

/// Programs that come through the API all have one name, so a digest tells their dumps apart.
std::string dump_name(const CompileRequest& request, std::string_view extension) {
  std::string key = request.source.text;
  add_parts(key, request.options);
  return fmt::format("{}-{:.8}.{}", std::filesystem::path(request.source.name).stem().native(),
                     digest(key), extension);
}

} // namespace

void refuse_foreign_pipes(ModuleResult& result, const Device& device) {
  if (std::ranges::count(device.info().dialect.extensions, fpga_extension) != 0)
    return;
  for (const Signature& kernel : result.module.kernels) {
    if (kernel.pipes.empty())
      continue;
    result.status = BuildStatus::failure;
    result.log += fmt::format("error: kernel '{}': {}\n", kernel.name, no_pipes_message);
  }
}

Build build_on_device(ModuleResult result, Device& device) {
  refuse_foreign_pipes(result, device);
  Build build{.status = result.status, .log = std::move(result.log)};
  if (build.status != BuildStatus::success)
    return build;
  auto module = std::make_shared<const Module>(std::move(result.module));
  DeviceBuild built = device.build(module);
  build.log += built.log;
  if (built.succeeded) {
    build.module = std::move(module);
    build.kernels = std::move(built.kernels);
  } else {
    build.status = BuildStatus::failure;
  }
  return build;
}

// A dump must show the compiler at work, so it turns the cache off.
Builder::Builder(const Settings& settings, LoadCompiler load_compiler)
    : dump_(settings.dump), cache_(settings.cache_dir, dump_.enabled() ? 0 : settings.cache_size),
      load_compiler_(std::move(load_compiler)) {}

ModuleResult Builder::compile(const CompileRequest& request) const {
  return from_source("object", request, [&] { return load_compiler_().compile(request); });
}

ModuleResult Builder::link(const LinkRequest& request) const {
  std::string key = start_key(request.library ? "link library" : "link executable");
  add_parts(key, request.bitcodes);
  return cached(key, [&] { return load_compiler_().link(request); });
}

ModuleResult Builder::compile_and_link(const CompileRequest& request) const {
  return from_source("executable", request, [&] {
    ModuleResult result = load_compiler_().compile(request);
    if (result.status != BuildStatus::success)
      return result;
    ModuleResult linked = load_compiler_().link({.bitcodes = {std::move(result.module.bitcode)}});
    result.status = linked.status;
    result.log += linked.log;
    result.module = std::move(linked.module);
    return result;
  });
}

Build Builder::build(CompileRequest request, Device& device) const {
  request.dialect = device.info().dialect;
  Build build = build_on_device(compile_and_link(request), device);
  dump_.write(DumpKind::log, dump_name(request, "log"), build.log);
  return build;
}

ModuleResult Builder::cached(const std::string& key, const Step& step) const {
  const std::string local_key = key_in_working_folder(key);
  for (const std::string* candidate : {&key, &local_key})
    if (std::optional<ModuleResult> found = find_fresh(cache_, *candidate))
      return std::move(*found);

  ModuleResult result = step();
  if (result.status == BuildStatus::success && result.repeatable)
    cache_.store(result.dependencies.empty() ? key : local_key, write_cache_entry(result));
  return result;
}

ModuleResult Builder::from_source(std::string_view goal, const CompileRequest& request,
                                  const Step& step) const {
  dump_.write(DumpKind::source, dump_name(request, "cl"), request.source.text);
  ModuleResult result = cached(source_key(goal, request), step);
  dump_.write(DumpKind::log, dump_name(request, "log"), result.log);
  return result;
}

} // namespace headrace
